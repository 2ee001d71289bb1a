/*{
  "description": "Sets the water's own colour, which other effects shade and take their colours from.",
  "air": "always",
  "stages": {"paint": 10},
  "state": {"hue": "vec4"},
  "parameters": {
    "color": {"type": "color", "default": "auto",
              "description": "The colour of the water; auto is the map's own."},
    "detail": {"type": "number", "default": 0.6, "range": [0, 1],
               "description": "How much of the artist's own texture shows."},
    "rim": {"type": "integer", "default": 4, "range": [0, 12], "unit": "pixels",
            "description": "With a colour: art in the water's own tones that ends this near it, as on a bank or round a rock, is water too."}
  }
}*/

void tint_prepare(inout State state) {
    state.base_color = lay_on(own_color, color_or(tint_color, own_color), 1.0);
    // A direction in which the water's own hue is 1 and grey is 0, and how much of it to take out.
    vec3 hue = own_color - dot(own_color, vec3(1.0 / 3.0));
    state.tint_hue = vec4(hue / (dot(hue, hue) + 0.001), max(tint_color.a, 0.0));
}

void tint_paint(State state, inout Water water) {
    water.color = clamp(state.base_color + detail_of(water.color, state.tint_hue) * tint_detail, 0.0, 1.0);
}
