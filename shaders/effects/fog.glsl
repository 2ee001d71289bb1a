/*{
  "description": "Tints what is in a pool seen from the side, more and darker with its depth.",
  "stages": {"paint": 22},
  "fields": ["pools"],
  "state": {"near": "vec3", "far": "vec4", "turn": "float"},
  "parameters": {
    "surface": {"type": "number", "default": 0.3, "range": [0, 1],
                "description": "How strong the tint is at the surface."},
    "deeps": {"type": "number", "default": 0.6, "range": [0, 1],
              "description": "How strong it is at its deepest."},
    "distance": {"type": "number", "default": 110, "range": [4, 1024], "unit": "pixels",
                 "description": "How far down that is, unless the pool ends sooner."},
    "color": {"type": "color", "default": "auto",
              "description": "The colour of the deeps; auto is a dark shade of the water."},
    "steps": {"type": "integer", "default": 5, "range": [0, 16],
              "description": "The number of bands on the way; 0 is smooth."}
  }
}*/

void fog_prepare(inout State state) {
    state.fog_near = lighten(state.base_color, 0.3);
    state.fog_far = color_or(fog_color, state.base_color * vec3(0.3, 0.4, 0.62));
    state.fog_turn = turn(3.0);
}

void fog_paint(State state, inout Water water) {
    Pool pool = pool_at(water);
    float x = water.plane.x, below = water.plane.y - pool.corner.y;
    below += 1.3 * sine(x * 0.017 + below * 0.02 - state.fog_turn) + 0.9 * sine(x * 0.029 + state.fog_turn);
    // A shallow pool gets only part of the way.
    float deepest = min(fog_distance, 0.7 * pool.size.y + 0.25 * fog_distance);
    float depth = in_steps(clamp(below / deepest, 0.0, 1.0), fog_steps);
    vec3 tint = lay_on(state.fog_near, state.fog_far, depth);
    water.color = mix(water.color, tint, pool.falls ? 0.0 : mix(fog_surface, fog_deeps, depth));
}
