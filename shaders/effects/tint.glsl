/*{
  "description": "Sets the water's own colour, which other effects shade and take their colours from.",
  "stages": {"paint": 10},
  "parameters": {
    "color": {"type": "color", "default": "auto",
              "description": "The colour of the water; auto is the map's own."},
    "detail": {"type": "number", "default": 0.6, "range": [0, 1],
               "description": "How much of the artist's own texture shows."}
  }
}*/

void tint_paint(inout Water water) {
    vec3 color = lay_on(water.base, color_or(tint_color, water.base), 1.0);
    water.color = clamp(color + (water.color - water.base) * tint_detail, 0.0, 1.0);
    water.base = color;
}
