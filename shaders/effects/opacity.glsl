/*{
  "description": "Lets the map's own art show through the water, or the background with show: water.",
  "stages": {"paint": 95},
  "parameters": {
    "amount": {"type": "number", "default": 0.85, "range": [0, 1],
               "description": "How opaque open water is."},
    "edge": {"type": "number", "default": 3, "range": [0, 60], "unit": "pixels",
             "description": "How far from the shore it takes to get so."}
  }
}*/

void opacity_paint(inout Water water) {
    water.opacity *= opacity_amount * min(water.shore / max(opacity_edge, 0.01), 1.0);
}
