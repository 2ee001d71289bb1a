/*{
  "description": "Gives the surface bumps that ride the current, and lights them.",
  "stages": {"raise": 30, "paint": 52},
  "state": {"pace": "vec4", "sun": "vec2"},
  "parameters": {
    "strength": {"type": "number", "default": 0.6, "range": [0, 2],
                 "description": "How steep the bumps are in still water."},
    "rapids": {"type": "number", "default": 1, "range": [0, 4],
               "description": "How much steeper they get for each 40 pixels a second of current."},
    "size": {"type": "number", "default": 12, "range": [2, 256], "unit": "pixels",
             "description": "The width of one bump."},
    "light": {"type": "number", "default": 235, "range": [-360, 360], "unit": "degrees",
              "description": "Where the light comes from: 0 is right and 90 is down."},
    "contrast": {"type": "number", "default": 0.24, "range": [0, 1],
                 "description": "How much the light and shade show."},
    "shine": {"type": "number", "default": 0.8, "range": [0, 1],
              "description": "How bright the highlights are."},
    "steps": {"type": "integer", "default": 2, "range": [0, 16],
              "description": "The number of shades each way; 0 is smooth."},
    "image": {"type": "image",
              "description": "A seamless normal map to use instead of the built-in bumps."}
  }
}*/

// Still water must not freeze.
const vec2 BUMP_BREEZE = vec2(2.5, 1.0);

void bump_prepare(inout State state) {
    state.bump_pace = pace(1.2);
    state.bump_sun = heading(bump_light);
}

vec3 bump_sample(vec2 at, uint key) {
    vec2 frequency = vec2(1.0, 1.8) / bump_size;
    Spot place = spot(at, frequency);
    if (bump_image_given) {
        vec2 normal = image_noise(bump_image, place, key).xy;
        return vec3(0.0, -2.0 * normal);
    }
    // The finer bumps are turned, which hides the grid that the noise is made on. Not where
    // that grid must repeat, though.
    const mat2 TURN = mat2(vec2(2.0, 1.0), vec2(-1.0, 2.0));
    vec3 coarse = sloped_noise(place, key + 40u);
#ifdef TILEABLE
    vec3 fine = sloped_noise(spot(at, frequency * 2.2), key + 41u);
    return coarse * 0.75 + fine * vec3(0.35, 0.55, 0.55);
#else
    vec3 fine = sloped_noise(Spot(TURN * place.at, place.squares), key + 41u);
    return coarse * 0.75 + vec3(fine.x * 0.35, fine.yz * TURN * 0.25);
#endif
}

void bump_raise(State state, inout Water water) {
    Drift copies = drift(state.bump_pace, stagger(water.plane * 2.0));
    vec2 velocity = water.flow + BUMP_BREEZE;
    vec3 sum = bump_sample(water.plane - velocity * copies.age.x, copies.key.x * 2u) * copies.weight.x +
               bump_sample(water.plane - velocity * copies.age.y, copies.key.y * 2u) * copies.weight.y;
    sum *= bump_strength * (1.0 + bump_rapids * length(water.flow) * 0.025);
    water.height += sum.x;
    water.slope += sum.yz * 0.7;
}

void bump_paint(State state, inout Water water) {
    float lit = clamp(-dot(water.slope, state.bump_sun), -1.5, 1.5);
    water.color = shade(water.color, in_steps(lit, bump_steps) * bump_contrast);
    float shine = in_steps(smoothstep(0.8, 1.35, lit + 0.3 * water.height), bump_steps);
    water.color = mix(water.color, pale_water(state.base_color, 0.9, 0.5), shine * bump_shine);
}
