/*{
  "description": "Lets the map's own art show through the water, or the background with show: water.",
  "stages": {"paint": 95},
  "state": {},
  "parameters": {
    "amount": {"type": "number", "default": 0.85, "range": [0, 1],
               "description": "How opaque open water is."},
    "edge": {"type": "number", "default": 3, "range": [0, 60], "unit": "pixels",
             "description": "How far from the shore it takes to get so."}
  }
}*/

void opacity_prepare(inout State state) {
}

void opacity_paint(State state, inout Water water) {
#ifdef WITH_tint
    // The water that the artist drew is tinted too, but not what lies in it or behind it.
    float watery = clamp(2.0 + 2.0 * dot(water.art - own_color, state.tint_hue.rgb), 0.0, 1.0);
    vec3 tinted = clamp(state.base_color + detail_of(water.art, state.tint_hue), 0.0, 1.0);
    water.art = mix(water.art, tinted, watery * sign(state.tint_hue.a * water.opacity));
#endif
    water.opacity *= opacity_amount * min(water.shore / max(opacity_edge, 0.01), 1.0);
}
