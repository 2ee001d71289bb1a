/*{
  "description": "From the side, throws up drops and drags down bubbles where a sprite crosses the surface.",
  "air": "splashes",
  "stages": {"paint": 92},
  "fields": ["ripples", "scenery"],
  "state": {"foam": "vec4", "body": "vec3"},
  "parameters": {
    "strength": {"type": "number", "default": 1, "range": [0, 1], "description": "How clearly it shows."},
    "height": {"type": "number", "default": 22, "range": [2, 30], "unit": "pixels",
               "description": "How high the drops fly."},
    "color": {"type": "color", "default": "auto", "description": "The foam; auto is almost white."}
  }
}*/

void splash_prepare(inout State state) {
    state.splash_foam = color_or(splash_color, pale_water(state.base_color, 0.9, 0.85));
    state.splash_body = lighten(state.base_color, 0.25);
}

// How much foam and how much water a splash has at a place, which is counted up and out from it.
vec2 splash_at(vec2 at, float radius, float age) {
    float side = at.x < 0.0 ? 0.37 : 0.0;
    at.x = abs(at.x);
    // A crown shoots up and falls outward, and a low wave runs on from it.
    float life = min(age * 2.4, 1.0), aside = at.x - 0.8 * radius - 9.0 * life * max(at.y, 0.0) / splash_height;
    float peak = splash_height * 2.2 * sqrt(life) * (1.0 - life) * 0.75;
    float spike = max(1.0 - abs(aside - 1.0 - 4.0 * life) / (3.5 + 2.0 * life), 0.0);
    float wave = max(1.0 - abs(at.x - radius - 3.0 - 26.0 * age) / 7.0, 0.0);
    float top = max(peak * max(spike * spike, 0.25 * step(aside, 1.0)), 3.5 * wave * (1.0 - age));
    bool within = at.y < top - 1.0 && at.y > -3.5 && top > 0.9;
    float rim = step(top - 3.0 - 0.3 * top, at.y);
    vec2 cover = within ? vec2(rim, 1.0) : vec2(0.0);
    for (int i = 0; i < 4; i++) {
        float order = float(i), own = fract(order * 0.618 + side + 0.3);
        float height = 1.0 - 0.17 * order - 0.3 * side * own, flight = age / (0.35 + 0.4 * height);
        vec2 drop = vec2(0.4 * radius + flight * (4.0 + 6.0 * order + 5.0 * own),
                         4.0 * splash_height * height * flight * (1.0 - flight));
        if (flight < 1.0 && length(at - floor(drop) - 0.5) < 1.7 - 0.5 * own - 0.6 * flight)
            cover = vec2(1.0);
        // Bubbles go down quickly, and come up slowly.
        vec2 air = vec2((0.5 * radius + 1.0 + 7.0 * age) * fract(own + 0.45) * 1.5,
                        -(9.0 + 5.0 * order + 8.0 * side) * 2.6 * sqrt(age) * (1.0 - age) - 2.0);
        cover.x = max(cover.x, bubble(at - floor(air) - 0.5, (1.2 + 1.4 * own) * min(3.0 - 3.0 * age, 1.0)));
    }
    return cover;
}

void splash_paint(State state, inout Water water) {
    vec2 cover = vec2(0.0);
    ivec2 range = ripples_range(water.cell);
    for (int i = range.x; i < range.y; i++) {
        vec4 shape = ripples_vector(2 * i + 1);
        vec2 at = (water.position - floor(ripples_vector(2 * i).xy)) * vec2(1.0, -1.0);
        if (shape.x == RIPPLES_RING && abs(at.x) < shape.y + 40.0 && abs(at.y) < 36.0)
            cover = max(cover, splash_at(at, max(shape.y, 2.0), shape.z));
    }
#ifdef AIR
    vec4 scenery = scenery_at(water, vec2(0.0));
    cover_with(water, scenery.rgb, scenery.a);
#endif
    cover *= splash_strength;
    if (max(cover.x, cover.y) > 0.0) {
        // Also where the waterline has dipped.
        water.color = mix(water.art, water.color, water.opacity);
        water.opacity = 1.0;
        cover_with(water, state.splash_body, cover.y);
        cover_with(water, state.splash_foam.rgb, state.splash_foam.a * cover.x);
    }
}
