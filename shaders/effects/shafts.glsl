/*{
  "description": "Sends slanting shafts of light down from the surface of a pool seen from the side.",
  "stages": {"paint": 52},
  "fields": ["pools"],
  "state": {"now": "vec4", "light": "vec4"},
  "parameters": {
    "strength": {"type": "number", "default": 0.26, "range": [0, 1], "description": "How bright they are."},
    "size": {"type": "number", "default": 14, "range": [2, 256], "unit": "pixels",
             "description": "The width of a shaft."},
    "length": {"type": "number", "default": 100, "range": [4, 1024], "unit": "pixels",
               "description": "How far down the longest reach, unless the pool ends sooner."},
    "slant": {"type": "number", "default": 0.5, "range": [-2, 2],
              "description": "How far they go to the right for each pixel down."},
    "color": {"type": "color", "default": "auto",
              "description": "The light; auto is a pale shade of the water."},
    "steps": {"type": "integer", "default": 3, "range": [0, 16],
              "description": "The number of shades in a shaft; 0 is smooth."}
  }
}*/

void shafts_prepare(inout State state) {
    // In a short loop they sway less, rather than faster.
    float sway = min(loop_seconds / cycles_of(4.0) * 0.25, 1.0);
    state.shafts_now = vec4(turn(4.0), sway, 1.0 / shafts_size, 0.0);
    state.shafts_light = color_or(shafts_color, pale_water(state.base_color, 0.9, 0.3));
}

void shafts_paint(State state, inout Water water) {
    Pool pool = pool_at(water);
    float below = water.plane.y - pool.corner.y;
    float across = (water.plane.x - shafts_slant * below) * state.shafts_now.z;
    across += 0.3 * state.shafts_now.y * sine(across * 0.13 + state.shafts_now.x);
    // Each stripe may hold one shaft, with its own width, length and pulse.
    vec2 own = random(Spot(vec2(across * 0.5, 0.0), vec2(4096.0)), 31u);
    float aside = abs(fract(across * 0.5) - 0.5) * 2.0 / (0.5 + 0.3 * own.x);
    float pulse = state.shafts_now.y * sine(state.shafts_now.x + 7.0 * own.x);
    float reach = min(shafts_length, 1.1 * pool.size.y) * (0.7 + 0.25 * own.y + 0.15 * pulse);
    float light = (1.1 - below / reach) * (aside < 0.55 ? 1.0 : aside < 1.0 ? 0.6 : 0.0);
    light = pool.falls || own.y < -0.6 ? 0.0 : in_steps(clamp(light, 0.0, 1.0), shafts_steps);
    water.color = lay_on(water.color, state.shafts_light, light * shafts_strength);
}
