/*{
  "description": "On pixel art, draws patterns in level dashes, which is much quicker.",
  "off_with_plugins": true,
  "stages": {"warp": 12},
  "state": {"aside": "float"},
  "parameters": {
    "length": {"type": "integer", "default": 2, "range": [2, 8], "unit": "pixels of the water",
               "description": "The length of a dash, rounded down to an even number."}
  }
}*/

void dashes_prepare(inout State state) {
    state.dashes_aside = 0.0; // how far a pixel is from its dash's sample: warp finds it for thin lines
}

void dashes_warp(inout State state, inout Water water) {
#ifndef TILEABLE
    float side = max(ART_PIXEL, 1.0);
#ifdef WITH_pixelate
    side = max(side, pixelate_size);
#endif
    vec2 size = vec2(2.0 * floor(0.5 * dashes_length), 1.0) * side;
    // Not between the two, which is often on a pattern's own grid, where renderers round differently.
    if (ART_PIXEL > 0.0) {
        vec2 dash = (floor(water.pair / size) + vec2(0.25, 0.5)) * size;
        state.dashes_aside = water.plane.x - dash.x;
        water.plane = dash;
    }
#endif
}
