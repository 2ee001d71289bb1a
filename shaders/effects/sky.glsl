/*{
  "description": "What the water reflects overhead.",
  "scene": true,
  "stages": {"paint": 30},
  "state": {"cloud_paint": "vec4", "bias": "float", "frequency": "vec2", "shifts": "vec4",
            "weights": "vec2", "wisp_shifts": "vec4", "wisps": "vec4"},
  "parameters": {
    "color": {"type": "color", "default": "auto",
              "description": "The clear sky; auto leaves the water its own colour."},
    "cloud_color": {"type": "color", "default": "auto",
                    "description": "The clouds; auto is a pale shade of the water."},
    "clouds": {"type": "number", "default": 0.38, "range": [0, 1],
               "description": "How much of the sky is cloud."},
    "size": {"type": "number", "default": 110, "range": [8, 1024], "unit": "pixels",
             "description": "The width of a cloud."},
    "speed": {"type": "number", "default": 5, "range": [0, 120], "unit": "pixels a second",
              "description": "How fast the clouds drift. In a loop too short to carry them off, only their wisps travel."},
    "direction": {"type": "number", "default": 0, "range": [-360, 360], "unit": "degrees",
                  "description": "Which way they drift: 0 is right and 90 is down."},
    "parallax": {"type": "number", "default": 0, "range": [0, 1],
                 "description": "How much it follows a camera that pans: at 0 it stays with the map."},
    "steps": {"type": "integer", "default": 2, "range": [0, 16],
              "description": "The number of shades in a cloud; 0 is smooth."},
    "image": {"type": "image",
              "description": "A picture of the sky to use instead, repeated as needed."}
  }
}*/

void sky_prepare(inout State state) {
    float whiteness = sky_color.a < 0.0 ? 0.4 * state.base_color.g : 1.0;
    state.sky_cloud_paint = color_or(sky_cloud_color, pale_water(state.base_color, 0.3, whiteness));
    // No noise can get past these ends, so that 0 is a clear sky and 1 is overcast.
    state.sky_bias = abs(sky_clouds - 0.5) < 0.5 ? sky_clouds * 8.0 - 3.5 : sky_clouds * 64.0 - 32.0;
    vec2 velocity = heading(sky_direction) * sky_speed;
    state.sky_frequency = vec2(1.0, 1.9) / sky_size;
    // The same clouds in both copies, so that a short loop keeps their shapes.
    Drift copies = drift(pace(loop_seconds), 0.0);
    state.sky_shifts = vec4(velocity * copies.age.x, velocity * copies.age.y);
    // The further apart the copies are, the more contrast their blend would lose.
    float unlike = min(length(velocity * state.sky_frequency) * loop_seconds * 0.5, 1.0);
    state.sky_weights = copies.weight * copies.weight;
    state.sky_weights *= inversesqrt(1.0 - 2.0 * state.sky_weights.x * state.sky_weights.y * unlike * unlike);
    // Their wisps are small enough to be swapped unseen, so those always travel.
    copies = drift(pace(4.0), 0.25);
    state.sky_wisp_shifts = vec4(velocity * copies.age.x, velocity * copies.age.y);
    state.sky_wisps = vec4(copies.weight * 0.24, vec2(copies.key) + 12.0); // two weights, two keys
    if (sky_speed == 0.0)
        state.sky_wisps = vec4(0.24, 0.0, 12.0, 12.0);
    if (sky_image_given) {
        // A picture cannot fade into itself unseen. It drifts by whole repeats, or else rests.
        vec2 size = vec2(textureSize(sky_image, 0));
        state.sky_shifts.xy = floor(velocity * loop_seconds / size + 0.5) * size * turn(loop_seconds);
    }
}

float sky_cover(State state, vec2 at) {
    vec2 fine = state.sky_frequency * 3.7;
    return noise(spot(at - state.sky_shifts.xy, state.sky_frequency), 11u).x * state.sky_weights.x +
           noise(spot(at - state.sky_shifts.zw, state.sky_frequency), 11u).x * state.sky_weights.y +
           noise(spot(at - state.sky_wisp_shifts.xy, fine), uint(int(state.sky_wisps.z))).x * state.sky_wisps.x +
           noise(spot(at - state.sky_wisp_shifts.zw, fine), uint(int(state.sky_wisps.w))).x * state.sky_wisps.y;
}

void sky_paint(State state, inout Water water) {
    vec2 at = water.plane - camera * sky_parallax + water.shift;
    at += vec2(water.slope.x * 7.0, water.height * 2.0);
    if (sky_image_given) {
        water.sky = image_at(sky_image, at - state.sky_shifts.xy);
        return;
    }
    float cloud = in_steps(clamp(sky_cover(state, at) * 4.0 + state.sky_bias, 0.0, 1.0), sky_steps);
    vec4 clear = color_or(sky_color, water.color);
    water.sky = mix(clear, state.sky_cloud_paint, cloud);
}
