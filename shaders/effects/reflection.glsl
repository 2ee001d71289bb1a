/*{
  "description": "Mirrors the sky, the sprites and whatever stands on the map.",
  "stages": {"paint": 40},
  "fields": ["reflections"],
  "state": {"gleam": "vec3"},
  "parameters": {
    "strength": {"type": "number", "default": 0.55, "range": [0, 1],
                 "description": "How clearly things are mirrored; the rest is the water's colour."},
    "sky": {"type": "number", "default": 0.4, "range": [0, 1],
            "description": "How clearly the sky is mirrored."},
    "sheen": {"type": "number", "default": 0, "range": [0, 1],
              "description": "How much brighter the sky is in the crests."},
    "distortion": {"type": "number", "default": 3, "range": [0, 24], "unit": "pixels",
                   "description": "How far the waves push a reflection sideways."}
  }
}*/

void reflection_prepare(inout State state) {
    state.reflection_gleam = reflection_sheen * room_to_lighten(state.base_color);
}

void reflection_paint(State state, inout Water water) {
    // Sideways only, so that a reflection stays attached to what casts it.
    float push = clamp(water.slope.x, -2.0, 2.0) * reflection_distortion;
    vec4 thing = reflection_at(water, vec2(push, 0.0) + water.shift);
    vec4 sky = water.sky;
#ifdef WITH_tint
    thing = mirrored_in(state.base_color, state.tint_hue.a, thing);
    sky = mirrored_in(state.base_color, state.tint_hue.a, sky);
#endif
    water.color = lay_on(water.color, sky, reflection_sky * (1.0 - thing.a));
    if (water.height > 0.42)
        water.color += water.sky.a * state.reflection_gleam;
    water.color = lay_on(water.color, vec4(darken(thing.rgb, 0.12), thing.a), reflection_strength);
}
