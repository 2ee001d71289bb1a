/*{
  "description": "Sets the water's own colour, which other effects shade and take their colours from.",
  "stages": {"paint": 10},
  "state": {},
  "parameters": {
    "color": {"type": "color", "default": "auto",
              "description": "The colour of the water; auto is the map's own."},
    "detail": {"type": "number", "default": 0.6, "range": [0, 1],
               "description": "How much of the artist's own texture shows."}
  }
}*/

void tint_prepare(inout State state) {
    state.base_color = lay_on(own_color, color_or(tint_color, own_color), 1.0);
}

void tint_paint(State state, inout Water water) {
    water.color = clamp(state.base_color + (water.color - own_color) * tint_detail, 0.0, 1.0);
}
