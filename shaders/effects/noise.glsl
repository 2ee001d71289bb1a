/*{
  "description": "Stirs the surface with two layers of noise that slide past each other.",
  "stages": {"raise": 20},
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

vec2 noise_sample(vec2 at, uint key) {
    return noise_image_given ? image_noise(noise_image, at, key) : noise(at, key);
}

vec2 noise_layer(Water water, float size, float angle, float offset, uint key) {
    vec2 velocity = heading(noise_direction + angle) * noise_speed + water.flow;
    vec2 frequency = vec2(1.0, noise_stretch) / size;
    Drift copies = drift(2.4, stagger(water.plane) + offset);
    vec2 first = (water.plane - velocity * copies.age.x) * frequency;
    vec2 second = (water.plane - velocity * copies.age.y) * frequency + 0.5;
    return noise_sample(first, copies.key.x * 2u + key) * copies.weight.x +
           noise_sample(second, copies.key.y * 2u + key) * copies.weight.y;
}

void noise_raise(inout Water water) {
    vec2 sum = noise_layer(water, noise_size * 1.3, -0.5 * noise_spread, 0.0, 0u) +
               noise_layer(water, noise_size * 0.75, 0.5 * noise_spread, 0.25, 1u) * 0.8;
    sum *= noise_strength * 0.7;
    water.height += sum.x;
    water.slope += sum.yx;
}
