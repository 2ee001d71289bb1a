/*{
  "description": "Clouds the water with slow curls of silt, and darkens it under the banks.",
  "stages": {"paint": 21},
  "state": {"silt": "vec4", "turn": "float"},
  "parameters": {
    "strength": {"type": "number", "default": 0.7, "range": [0, 1],
                 "description": "How thick the silt is."},
    "size": {"type": "number", "default": 44, "range": [4, 512], "unit": "pixels",
             "description": "The width of a cloud."},
    "color": {"type": "color", "default": "auto",
              "description": "The silt; auto is mud seen through the water."}
  }
}*/

void murk_prepare(inout State state) {
    state.murk_silt = color_or(murk_color, mix(state.base_color, vec3(0.47, 0.43, 0.22), 0.5));
    state.murk_turn = turn(5.0);
}

void murk_paint(State state, inout Water water) {
    vec2 cloud = noise(spot(water.plane, vec2(1.0, 2.2) / murk_size), 420u);
    // Bands along the second noise's contours creep across the clouds, and curl their edges.
    float silt = cloud.x + 0.2 * sine(1.7 * cloud.y - state.murk_turn) + 0.12 * water.height;
    water.color = lay_on(water.color, state.murk_silt, murk_strength * (0.45 * step(0.1, silt) + 0.4 * step(0.5, silt)));
    float dark = step(silt, -0.45) + step(water.shore, 2.6 + silt);
    water.color = darken(water.color, 0.24 * murk_strength * dark);
}
