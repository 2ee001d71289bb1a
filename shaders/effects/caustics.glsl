/*{
  "description": "Plays a net of light over the shallows and, from the side, under the surface.",
  "stages": {"paint": 53},
  "state": {"now": "vec2", "light": "vec4"},
  "parameters": {
    "strength": {"type": "number", "default": 0.22, "range": [0, 1], "description": "How bright it is."},
    "size": {"type": "number", "default": 17, "range": [4, 256], "unit": "pixels",
             "description": "The width of one mesh."},
    "reach": {"type": "number", "default": 22, "range": [2, 64], "unit": "pixels",
              "description": "How far from the water's edge it shows."},
    "color": {"type": "color", "default": "auto",
              "description": "The light; auto is a pale shade of the water."}
  }
}*/

void caustics_prepare(inout State state) {
    // In a short loop it moves less, rather than faster.
    state.caustics_now = vec2(turn(2.4), 0.12 * min(loop_seconds / cycles_of(2.4) * 0.5, 1.0));
    state.caustics_light = color_or(caustics_color, pale_water(state.base_color, 0.9, 0.3));
}

void caustics_paint(State state, inout Water water) {
    Spot place = spot(water.plane, vec2(1.0, 0.85) / caustics_size);
    vec2 bend = noise(place, 41u);
    float phase = state.caustics_now.x + 0.6 * bend.x;
    vec2 at = place.at + vec2(0.3, 0.16) * bend +
              state.caustics_now.y * vec2(sine(phase), 0.6 * sine(phase + 0.25 + 0.5 * bend.y));
    // Two grids make a honeycomb. Rounding its cells leaves thin lines that swell where they meet.
    vec2 one = abs(fract(at) - 0.5), other = 0.5 - one;
    one.y *= 1.732;
    other.y *= 1.732;
    vec2 from = dot(one, one) < dot(other, other) ? one : other;
    float edge = mix(max(from.x, dot(from, vec2(0.5, 0.866))), length(from), 0.45);
    float reach = caustics_reach;
#ifdef FIELD_pools
    // It would fill a shallow pool, and has no place in a waterfall.
    Pool pool = pool_at(water);
    reach = pool.falls ? 0.01 : min(reach, 0.3 * pool.size.y);
#endif
    float fade = clamp(1.25 - water.shore / reach + 0.35 * bend.y, 0.0, 1.0);
    float line = edge - 0.545 + 0.095 * fade;
    float light = fade < 0.2 || line < 0.0 ? 0.0 : line < 0.045 ? 0.55 : 1.0;
    water.color = lay_on(water.color, state.caustics_light, light * caustics_strength);
}
