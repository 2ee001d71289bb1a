/*{
  "description": "Sends ripples outward from the shore, fading as they go.",
  "stages": {"paint": 60},
  "state": {"wave": "vec2", "pale": "vec4"},
  "parameters": {
    "strength": {"type": "number", "default": 0.7, "range": [0, 1],
                 "description": "How bright the ripples are."},
    "color": {"type": "color", "default": "auto",
              "description": "Their colour; auto is a pale shade of the water."},
    "reach": {"type": "number", "default": 13, "range": [1, 60], "unit": "pixels",
              "description": "How far from the shore they die away."},
    "spacing": {"type": "number", "default": 7, "range": [3, 64], "unit": "pixels",
                "description": "The gap between ripples, adjusted to fit the loop."},
    "speed": {"type": "number", "default": 3.5, "range": [-60, 60], "unit": "pixels a second",
              "description": "How fast they travel; below 0 they run towards the shore."},
    "distortion": {"type": "number", "default": 1.1, "range": [0, 12], "unit": "pixels",
                   "description": "How far the waves bend them."},
    "steps": {"type": "integer", "default": 3, "range": [0, 16],
              "description": "The number of shades that they fade through; 0 is smooth."},
    "gradient": {"type": "image",
                 "description": "A picture stretched over the map, white at the shore and black at the ripples' reach, to use instead of the distance to land."}
  }
}*/

void shore_prepare(inout State state) {
    state.shore_pale = color_or(shore_color, pale_water(state.base_color, 0.7, 0.15));
    state.shore_wave = travel(shore_spacing, shore_speed);
}

float shore_distance(Water water) {
    if (!shore_gradient_given)
        return water.shore;
    vec2 size = vec2(textureSize(shore_gradient, 0));
    vec4 near = image_at(shore_gradient, water.position / map_size * size);
    return near.r * near.a > 0.0 ? (1.0 - near.r * near.a) * shore_reach : SHORE_REACH;
}

void shore_paint(State state, inout Water water) {
    float distance = shore_distance(water);
    float bent = distance + water.height * shore_distortion * min(distance * 0.25, 1.0);
    float near = clamp(1.0 - distance * (1.0 / shore_reach), 0.0, 1.0);
    // Crests thin out and break up as they travel, as drawn ripples do.
    float wave = 1.0 - 4.0 * abs(fract(bent * state.shore_wave.x - state.shore_wave.y) - 0.5);
    float crest = clamp((wave - 0.72 + 0.3 * near + 0.25 * water.slope.x) * 6.0, 0.0, 1.0);
    float amount = in_steps(crest * sqrt(near), shore_steps) * shore_strength;
    water.color = max(water.color, lay_on(water.color, state.shore_pale, amount));
}
