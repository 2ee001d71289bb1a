/*{
  "description": "Lays a water texture on the surface: pale lines of froth that ride the current.",
  "stages": {"paint": 55},
  "state": {"pace": "vec4", "frequency": "vec2", "mean": "vec4", "pale": "vec4"},
  "parameters": {
    "strength": {"type": "number", "default": 0.55, "range": [0, 1],
                 "description": "How clearly it shows."},
    "color": {"type": "color", "default": "auto",
              "description": "The colour of the lines; auto is a pale shade of the water."},
    "size": {"type": "number", "default": 16, "range": [2, 256], "unit": "pixels",
             "description": "The gap between lines. An image is shown at its own size at 16."},
    "stretch": {"type": "number", "default": 1.3, "range": [0.25, 16],
                "description": "How many times wider than high the pattern is."},
    "velocity": {"type": "point", "default": [2, 1], "unit": "pixels a second",
                 "description": "How it moves, besides with the current."},
    "image": {"type": "image",
              "description": "A seamless picture of water to use instead of the lines."}
  }
}*/

void texture_prepare(inout State state) {
    state.texture_pale = color_or(texture_color, pale_water(state.base_color, 0.8, 0.35));
    state.texture_pace = pace(1.4);
    state.texture_frequency = vec2(1.0, texture_stretch) / texture_size;
    state.texture_mean = vec4(0.0);
    if (texture_image_given)
        for (int i = 0; i < 16; i++)
            state.texture_mean += image_at(texture_image, float(i) * vec2(37.0, 61.0)) / 16.0;
}

vec4 texture_detail(State state, vec2 at, uint key) {
    return image_at(texture_image, at * 16.0 / texture_size + 99.0 * random(key)) - state.texture_mean;
}

void texture_paint(State state, inout Water water) {
    Drift copies = drift(state.texture_pace, stagger(water.plane * 2.0) + 0.25);
    vec2 velocity = water.flow + texture_velocity, at = water.plane + water.slope * 1.2;
#ifdef WITH_dashes
#ifndef WITH_perspective
    at.x += state.dashes_aside; // dashes would break up the thin lines, unless those lie level
#endif
#endif
    vec2 first = at - velocity * copies.age.x, second = at - velocity * copies.age.y;
    if (texture_image_given) {
        vec4 color = state.texture_mean + texture_detail(state, first, copies.key.x) * copies.weight.x +
                     texture_detail(state, second, copies.key.y) * copies.weight.y;
        water.color = lay_on(water.color, clamp(color, 0.0, 1.0), texture_strength);
        return;
    }
    vec2 sum = noise(spot(first, state.texture_frequency), copies.key.x + 50u) * copies.weight.x +
               noise(beside(spot(second, state.texture_frequency), vec2(0.5)), copies.key.y + 50u) * copies.weight.y;
    // One noise's contour is the line, and the other decides where it shows: more in fast water.
    float shown = clamp(sum.y * 1.8 + length(water.flow) * 0.016 - 0.05, 0.0, 1.0);
    float line = in_steps(clamp(shown * 1.3 - abs(sum.x) * 9.0, 0.0, 1.0), 2.0);
    water.color = lay_on(water.color, state.texture_pale, line * texture_strength);
}
