/*{
  "description": "Lets slow bubbles swell on the surface of a thick liquid, and burst.",
  "stages": {"paint": 58},
  "state": {"pace": "vec4", "frequency": "vec2", "light": "vec4"},
  "parameters": {
    "amount": {"type": "number", "default": 0.5, "range": [0, 1], "description": "How many there are."},
    "size": {"type": "number", "default": 4, "range": [2, 32], "unit": "pixels",
             "description": "The radius of the largest."},
    "seconds": {"type": "number", "default": 2.6, "range": [0.3, 20], "unit": "seconds",
                "description": "How long one lasts, adjusted to fit the loop."},
    "color": {"type": "color", "default": "auto",
              "description": "Their highlights and drops; auto is a pale shade of the liquid."}
  }
}*/

void blisters_prepare(inout State state) {
    float side = max(ART_PIXEL, 1.0);
    state.blisters_pace = pace(blisters_seconds);
    state.blisters_frequency = tiled(vec2(1.0 / 7.0, 1.0 / 6.0) / (blisters_size * side), 1.0) * side;
    state.blisters_light = color_or(blisters_color, pale_water(state.base_color, 0.7, 0.15));
}

// Each square of a grid has room for one, which lies somewhere else in each of its lives.
void blisters_paint(State state, inout Water water) {
    Spot place = spot(water.plane, state.blisters_frequency);
    float lives = state.blisters_pace.x + random(place, 410u).x, life = fract(lives);
    uint key = uint(int(floor(lives) - state.blisters_pace.z * floor((floor(lives) + 0.5) * state.blisters_pace.w)));
    vec2 own = random(place, key + 411u), more = fract(own * 53.0);
    vec2 middle = floor((floor(place.at) + 0.5 + 0.24 * own) / state.blisters_frequency + 0.001) + 0.5;
    vec2 off = water.plane / max(ART_PIXEL, 1.0) - middle;
    float full = blisters_size * (0.65 + 0.35 * more.y);
#ifdef WITH_crust
    full *= state.crust_open;
#endif
    if (more.x >= blisters_amount || water.shore < 2.0 || full < 1.2)
        return;

    float swell = life * (1.0 / 0.68), burst = (life - 0.68) * (1.0 / 0.32);
    vec3 shadow = darken(state.base_color, 0.5), skin = mix(state.base_color, state.blisters_light.rgb, 0.35);
    if (burst < 0.0) {
        // A dome on a flat foot.
        float radius = full * swell * (2.0 - swell), away = length(off * vec2(1.0, off.y > 0.0 ? 1.7 : 1.0));
        bool shines = length(off + vec2(0.35, 0.45) * radius) < 0.3 * radius;
        if (away < radius + 0.9 && radius > 0.8)
            water.color = away > radius ? shadow : off.y > 0.1 * radius ? state.base_color : skin;
        water.color = lay_on(water.color, state.blisters_light, float(shines && radius > 1.2));
        return;
    }
    // It leaves a hollow in a spreading ring, and throws up two drops.
    float away = length(off * vec2(1.0, 1.7)), ring = full * (0.9 + 0.75 * burst);
    if (away < full * (0.8 - 1.4 * burst))
        water.color = shadow;
    if (abs(away - ring) < 0.8 - 0.5 * burst)
        water.color = burst < 0.25 ? lay_on(skin, state.blisters_light, 1.0) : skin;
    float rise = full * (0.9 + 3.4 * burst * (1.0 - burst));
    vec2 one = vec2(sign(own.x) * full * (0.3 + 0.9 * burst), -0.75 * rise), other = vec2(-0.4 * one.x, -rise);
    float drop = min(distance(off, one), distance(off, other));
    water.color = lay_on(water.color, state.blisters_light, float(drop < 0.18 * blisters_size && burst < 0.8));
}
