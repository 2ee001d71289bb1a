/*{
  "description": "Floats mats of small leaves, which part round the shore and sprites and close behind those that move.",
  "stages": {"paint": 73},
  "fields": ["ripples", "obstacles"],
  "state": {"turn": "float"},
  "parameters": {
    "amount": {"type": "number", "default": 0.5, "range": [0, 1],
               "description": "How much of the surface it covers."},
    "size": {"type": "number", "default": 38, "range": [4, 512], "unit": "pixels",
             "description": "The width of a mat."},
    "gap": {"type": "number", "default": 4, "range": [0, 12], "unit": "pixels",
            "description": "The clear water that it leaves round things."},
    "color": {"type": "color", "default": "#6f9c3a", "description": "The colour of the leaves."}
  }
}*/

void duckweed_prepare(inout State state) {
    state.duckweed_turn = turn(4.0);
}

void duckweed_paint(State state, inout Water water) {
    vec3 mats = sloped_noise(spot(water.plane, vec2(1.0, 1.6) / duckweed_size), 430u);
    // Each mat sways as a whole, by whole pixels, so that its leaves do not flicker.
    float side = max(ART_PIXEL, 1.0);
    float sway = floor(0.5 + 0.8 * sine(state.duckweed_turn + 0.35 * mats.x + stagger(water.plane)));
    vec2 at = water.plane + vec2(sway * side, 0.0);
    vec3 lobes = sloped_noise(spot(at, vec2(3.7, 5.3) / duckweed_size), 431u);
    // It gathers in the still water near the banks.
    float thick = mats.x + 0.36 * lobes.x + 3.0 * duckweed_amount - 1.82 + 0.45 * max(1.0 - water.shore / 24.0, 0.0);
#ifdef WITH_waterline
    // From the side, it hangs from the surface.
    Pool pool = pool_at(water);
    thick = pool.falls ? -9.0 : 0.45 * thick + 1.1 - 0.12 * (water.plane.y - pool.corner.y) / side;
    float room = ripples_room(water, duckweed_gap + 2.0);
#else
    float room = min(ripples_room(water, duckweed_gap + 2.0), water.shore + 1.0);
#endif
    float post = obstacles_at(water, vec2(0.0)).away;
    room = min(room, post < 7.9 ? post + 1.0 : room);
    float clear = room - duckweed_gap + 1.2 * lobes.x;
    thick = min(thick, 0.16 * clear - 0.1);

    // Leaves are two pixels wide, and lie like bricks.
    Spot place = spot(at, vec2(0.5, 1.0));
    vec2 leaf = random(beside(place, vec2(fract(0.5 * floor(place.at.y)), 0.0)), 432u);
    float under = (mats.z * 1.6 + 0.36 * lobes.z * 5.3) / duckweed_size;
    bool in_mat = thick + 0.07 * leaf.x > 0.0, stray = leaf.y > 0.72 - 0.75 * thick && clear > 0.0;
    vec3 color = duckweed_color.rgb;
    if (in_mat && leaf.y > 0.85 - 0.6 * min(thick, 0.5))
        color = min(color * vec3(1.38, 1.24, 1.2), 1.0);
    else if (thick + 1.5 * under < 0.0 || leaf.y < -0.86)
        color = color * vec3(0.68, 0.78, 0.9);
    if (!in_mat && thick - 1.5 * under > 0.0)
        water.color = darken(water.color, 0.3 * duckweed_color.a);
    if (in_mat || stray)
        water.color = mix(water.color, color, duckweed_color.a);
}
