/*{
  "description": "Lets raindrops fall and spread in rings.",
  "stages": {"raise": 40, "paint": 70},
  "fields": ["ripples"],
  "parameters": {
    "rate": {"type": "number", "default": 60, "range": [0, 2000], "unit": "drops a second",
             "description": "How many fall on a square of 256 pixels."},
    "size": {"type": "number", "default": 11, "range": [2, 48], "unit": "pixels",
             "description": "The radius that a ring grows to."},
    "strength": {"type": "number", "default": 0.6, "range": [0, 1],
                 "description": "How clearly the rings show."}
  }
}*/

void rain_raise(inout Water water) {
    float height = ripples_at(water).rain * rain_strength;
    water.height += 0.3 * height;
    water.slope += height;
}

void rain_paint(inout Water water) {
    water.color = ink_ripple(water.color, ripples_at(water).rain, rain_strength);
}
