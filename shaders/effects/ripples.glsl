/*{
  "description": "Draws rings around sprites that stand in the water, and wakes behind those that move.",
  "stages": {"raise": 40, "paint": 70},
  "fields": ["ripples"],
  "parameters": {
    "strength": {"type": "number", "default": 0.6, "range": [0, 1],
                 "description": "How clearly both show."},
    "rings": {"type": "number", "default": 0.75, "range": [0, 1],
              "description": "How high the rings are."},
    "reach": {"type": "number", "default": 12, "range": [2, 48], "unit": "pixels",
              "description": "How far the rings spread."},
    "wakes": {"type": "number", "default": 1, "range": [0, 1],
              "description": "How high the wakes are."},
    "wake_length": {"type": "number", "default": 40, "range": [4, 200], "unit": "pixels",
                    "description": "How far a wake trails behind its sprite."}
  }
}*/

void ripples_raise(inout Water water) {
    float height = ripples_at(water).sprites * ripples_strength;
    water.height += 0.3 * height;
    water.slope += height;
}

void ripples_paint(inout Water water) {
    // The waves break the rings up, so that they do not look ruled.
    float height = ripples_at(water).sprites * (1.0 + 0.35 * water.slope.x);
    water.color = ink_ripple(water.color, height, ripples_strength);
}
