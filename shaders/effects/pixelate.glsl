/*{
  "description": "Draws the water's patterns in square pixels on the map's own grid.",
  "air": "always",
  "stages": {"warp": 10},
  "parameters": {
    "size": {"type": "integer", "default": 1, "range": [1, 16], "unit": "pixels",
             "description": "The side of one pixel of the water, if that is larger than the art's."}
  }
}*/

void pixelate_warp(inout Water water) {
    float side = max(pixelate_size, ART_PIXEL);
    vec2 centre = (floor(water.position / side) + 0.5) * side;
    water.plane += centre - water.position;
    if (ART_PIXEL > 1.0) {
        // Near the shore, its distance is in the art's own pixels. Far out, it catches up.
        float shore = max(art_at(water, centre - water.position).a, water.shore > 0.0 ? 0.01 : 0.0);
        water.shore = SHORE_REACH * mix(shore / max(ART_PIXEL, 1.0), shore, shore * shore * shore);
    }
}
