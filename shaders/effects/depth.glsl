/*{
  "description": "Makes the water paler in the shallows and darker far from the shore.",
  "stages": {"paint": 20},
  "parameters": {
    "distance": {"type": "number", "default": 30, "range": [2, 60], "unit": "pixels",
                 "description": "How far from the shore the water is at its deepest."},
    "shallows": {"type": "number", "default": 0.17, "range": [0, 1],
                 "description": "How much paler it is at the shore."},
    "deeps": {"type": "number", "default": 0.1, "range": [0, 1],
              "description": "How much darker it is at its deepest."},
    "steps": {"type": "integer", "default": 3, "range": [0, 16],
              "description": "The number of bands between them; 0 is smooth."}
  }
}*/

void depth_paint(inout Water water) {
    float out_there = water.shore * (1.0 / depth_distance) * (1.0 + 0.22 * water.height);
    float depth = in_steps(min(out_there, 1.0), depth_steps);
    water.color = shade(water.color, mix(depth_shallows, -depth_deeps, depth));
}
