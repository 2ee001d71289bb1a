/*{
  "description": "Mirrors all that is above each pool's waterline below it.",
  "stages": {"paint": 42},
  "fields": ["pools", "scenery"],
  "state": {},
  "parameters": {
    "strength": {"type": "number", "default": 0.62, "range": [0, 1],
                 "description": "How clear the mirror is at the waterline."},
    "fade": {"type": "number", "default": 0.45, "range": [0, 1],
             "description": "How much of that is lost by the near edge."},
    "distortion": {"type": "number", "default": 2.6, "range": [0, 24], "unit": "pixels",
                   "description": "How far the waves push the reflection."}
  }
}*/

void mirror_prepare(inout State state) {
}

void mirror_paint(State state, inout Water water) {
    Pool pool = pool_at(water);
    float below = water.position.y - pool.corner.y, near = below / pool.size.y;
    vec2 push = water.slope * vec2(1.0, 0.3) * mirror_distortion * min(0.25 + below * 0.06, 1.0);
    float above = max(pool.corner.y - pool_mirrored_y(water) + push.y, 0.5 * cell_size);
    vec4 thing = scenery_at(water, vec2(push.x, -below - above));
    float strength = pool.falls ? 0.0 : mirror_strength * (1.0 - mirror_fade * near);
    vec4 sky = water.sky;
#ifdef WITH_tint
    thing = mirrored_in(state.base_color, state.tint_hue.a, thing);
    sky = mirrored_in(state.base_color, state.tint_hue.a, sky);
#endif
    water.color = lay_on(water.color, sky, 0.7 * strength * (1.0 - thing.a));
    water.color = lay_on(water.color, vec4(darken(thing.rgb, 0.1), thing.a), strength);
}
