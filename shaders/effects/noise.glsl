/*{
  "description": "Stirs the surface with two layers of noise that slide past each other.",
  "stages": {"raise": 20},
  "state": {"coarse": "vec4", "fine": "vec4", "pace": "vec4", "height": "float"},
  "parameters": {
    "strength": {"type": "number", "default": 1, "range": [0, 3],
                 "description": "How rough the surface is."},
    "size": {"type": "number", "default": 12, "range": [2, 256], "unit": "pixels",
             "description": "The width of one wavelet."},
    "stretch": {"type": "number", "default": 4, "range": [0.25, 8],
                "description": "How many times wider than high a wavelet is."},
    "speed": {"type": "number", "default": 6, "range": [0, 120], "unit": "pixels a second",
              "description": "How fast the wavelets travel."},
    "direction": {"type": "number", "default": 20, "range": [-360, 360], "unit": "degrees",
                  "description": "Which way they travel: 0 is right and 90 is down."},
    "spread": {"type": "number", "default": 50, "range": [0, 180], "unit": "degrees",
               "description": "The angle between the two layers' directions."},
    "image": {"type": "image",
              "description": "Seamless grey noise to use instead of the built-in one."}
  }
}*/

// A layer is its frequency, and its velocity in pixels a second.
vec4 noise_layer(float size, float angle) {
    vec2 frequency = vec2(1.0, noise_stretch) / size;
    return vec4(frequency, heading(noise_direction + angle) * noise_speed);
}

void noise_prepare(inout State state) {
    state.noise_coarse = noise_layer(noise_size * 1.3, -0.5 * noise_spread);
    state.noise_fine = noise_layer(noise_size * 0.75, 0.5 * noise_spread);
    state.noise_pace = pace(2.4);
    state.noise_height = 0.7 * noise_strength;
}

float noise_sample(Spot place, uint key) {
    return noise_image_given ? image_noise(noise_image, place, key).x : noise(place, key).x;
}

float noise_drifting(State state, Water water, vec4 layer, float offset, uint key) {
    Drift copies = drift(state.noise_pace, stagger(water.plane) + offset);
    vec2 velocity = layer.zw + water.flow;
    Spot first = spot(water.plane - velocity * copies.age.x, layer.xy);
    Spot second = beside(spot(water.plane - velocity * copies.age.y, layer.xy), vec2(0.5));
    return noise_sample(first, copies.key.x + key) * copies.weight.x +
           noise_sample(second, copies.key.y + key) * copies.weight.y;
}

void noise_raise(State state, inout Water water) {
    float coarse = noise_drifting(state, water, state.noise_coarse, 0.0, 0u) * state.noise_height;
    float fine = noise_drifting(state, water, state.noise_fine, 0.25, 0x10000u) * state.noise_height;
    // The layers' sum and their difference are unrelated, which saves making a second noise.
    float height = coarse + 0.8 * fine;
    water.height += height;
    water.slope += vec2(0.8 * coarse - fine, height);
}
