/*{
  "description": "Gives each pool depth: slow, long waves shift its patterns and shade their troughs.",
  "stages": {"warp": 60, "paint": 45},
  "fields": ["pools"],
  "state": {"pace": "vec4", "shade": "vec4", "wave": "float"},
  "parameters": {
    "height": {"type": "number", "default": 3, "range": [0, 32], "unit": "pixels",
               "description": "How far the waves shift the patterns at the near edge."},
    "size": {"type": "number", "default": 56, "range": [4, 512], "unit": "pixels",
             "description": "The width of one wave."},
    "speed": {"type": "number", "default": 10, "range": [-120, 120], "unit": "pixels a second",
              "description": "How fast they travel to the right."},
    "shadow": {"type": "number", "default": 0.42, "range": [0, 1],
               "description": "How dark the troughs and the near edge are."},
    "color": {"type": "color", "default": "auto",
              "description": "The colour of that shadow; auto is a deep shade of the water."},
    "steps": {"type": "integer", "default": 5, "range": [0, 16],
              "description": "The number of shades in it; 0 is smooth."},
    "image": {"type": "image",
              "description": "Seamless grey noise to use for the waves' heights."}
  }
}*/

void parallax_prepare(inout State state) {
    state.parallax_shade = color_or(parallax_color, state.base_color * vec3(0.38, 0.26, 0.62));
    state.parallax_pace = pace(3.0);
    state.parallax_wave = 0.0; // warp finds it for each pixel, and paint reads it
}

float parallax_sample(vec2 at, uint key) {
    Spot place = spot(at, vec2(1.0, 4.5) / parallax_size);
    return parallax_image_given ? image_noise(parallax_image, place, key).x : noise(place, key + 90u).x;
}

float parallax_nearness(Water water) {
    Pool pool = pool_at(water);
    return (water.position.y - pool.corner.y) / pool.size.y;
}

void parallax_warp(inout State state, inout Water water) {
    Drift copies = drift(state.parallax_pace, stagger(water.plane));
    vec2 velocity = vec2(parallax_speed, 0.0) + water.flow;
    state.parallax_wave = parallax_sample(water.plane - velocity * copies.age.x, copies.key.x) * copies.weight.x +
                    parallax_sample(water.plane - velocity * copies.age.y, copies.key.y) * copies.weight.y;
    water.plane.y += state.parallax_wave * parallax_height * (0.2 + 0.8 * parallax_nearness(water));
}

void parallax_paint(State state, inout Water water) {
    float near = parallax_nearness(water);
    float dark = clamp(0.85 * near - state.parallax_wave * (0.2 + 0.3 * near), 0.0, 1.0);
    water.color = lay_on(water.color, state.parallax_shade, in_steps(dark, parallax_steps) * parallax_shadow);
}
