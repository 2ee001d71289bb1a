/*{
  "description": "Lights the whole scene by the time of day and by lamps, which lay streaks on the water.",
  "scene": true,
  "air": "always",
  "stages": {"paint": 99},
  "fields": ["light"],
  "state": {"beat": "vec2", "path": "vec3"},
  "parameters": {
    "time": {"type": "choice", "values": ["day", "dusk", "night"], "default": "day",
             "description": "Grades land, sprites and water. Dusk has a low sun, and night a moon."},
    "lamps": {"type": "lamps", "default": [],
              "description": "Each lights its surroundings, and the water below it."},
    "streaks": {"type": "number", "default": 0.9, "range": [0, 1],
                "description": "How bright the streaks on the water are."},
    "path_width": {"type": "number", "default": 1, "range": [0, 8],
                   "description": "Widens the streak of the moon or the low sun; 0 leaves it out."},
    "path_offset": {"type": "number", "default": 0, "range": [-1, 1], "unit": "map widths",
                    "description": "Moves that streak to the right, from where the map has most water."}
  }
}*/

void light_prepare(inout State state) {
    state.light_beat = heading(360.0 * turn(1.7));
    float width = light_path_width * clamp(map_size.x * 0.06, 16.0, 96.0) * (light_time == 1 ? 1.3 : 1.0);
#ifdef WRAPS
    width = 0.0; // every tile would have a moon of its own
#endif
    // Its middle, its narrowness, and whether it is there.
    state.light_path = vec3(open_water_x + light_path_offset * map_size.x, 1.0 / max(width, 0.01), sign(width));
}

// A streak is rows of dashes, which thin out towards its edges. Its core is paler.
vec3 light_streak(vec3 color, vec3 light, float strength, float dashes) {
    float shine = strength * (1.0 + 1.5 * dashes) + 0.12 * dashes;
    shine = ART_PIXEL > 0.0 ? 0.3 * step(0.2, shine) + 0.4 * step(0.55, shine) + 0.3 * step(1.0, shine)
                            : smoothstep(0.15, 1.1, shine);
#ifdef WITH_refraction
    shine = 0.0; // a pool that is looked into shows no surface for it to lie on
#endif
    light = mix(light, vec3(1.0, 1.0, 0.94), max(shine - 0.7, 0.0) * 1.5);
    return mix(color, max(light, color * 0.6), shine * light_streaks);
}

void light_paint(State state, inout Water water) {
    vec3 color = water.color;
    vec4 lamps = vec4(0.0);
#if FIELD_light
    lamps = read_plane(lamp_plane, water.cell);
#endif
#ifdef AIR
    water.color = light_grade(light_time, vec4(color, 1.0), lamps).rgb;
#else
    if (light_time == 1) // blue water would turn grey without the sunset in it
        color = mix(color, vec3(0.6, 0.46, 0.92), 0.2);
    // Likewise, blue water under a yellow lamp would turn green without its sheen.
    color = mix(color, lamps.rgb * lamps.rgb * 0.6 + 0.25, light_streaks * 0.36 * max(lamps.r, lamps.b));
    color = light_grade(light_time, vec4(color, 1.0), lamps).rgb;
    water.art = light_grade(light_time, vec4(water.art, 1.0), lamps).rgb;
    vec3 graded = color;

    // Each row sways and flickers by itself, so that even flat water breaks a streak up.
    float side = max(ART_PIXEL, 1.0);
    vec2 at = ART_PIXEL > 0.0 ? (floor(water.position / side) + 0.5) * side : water.position;
    vec2 flicker = noise(spot(at, vec2(0.075, 0.55) / side), 31u);
    float dashes = clamp(dot(flicker, state.light_beat) * 1.2 + 0.3 * water.height - 0.1, -0.7, 0.7);
    float sway = (dot(flicker, state.light_beat.yx * vec2(1.0, -1.0)) * 5.0 + water.slope.x * 2.5) * side;
    if (light_time > 0) {
        // It spreads towards the viewer.
        float across = (at.x + sway * 2.0 - state.light_path.x) * state.light_path.y /
                       (0.7 + 0.7 * at.y / map_size.y);
        float strength = max(1.0 - abs(across), 0.0) * state.light_path.z;
        color = light_streak(color, light_time == 1 ? vec3(1.0, 0.68, 0.34) : vec3(0.66, 0.78, 0.98),
                             strength * (0.2 + 0.45 * strength), dashes);
    }
#if FIELD_light
    vec4 streak = read_plane(streak_plane, cell_at(water, at - water.position + vec2(sway, 0.0)));
    color = light_streak(color, streak.rgb, streak.a * (light_time == 0 ? 0.5 : 1.0), dashes);
#endif
#ifdef WITH_falls
    // Streaks lie on level water.
    color = mix(color, graded, state.falls_bare);
#endif
#ifdef WITH_glow
    // What glows needs no light, and shows none.
    color = water.color;
#endif
    water.color = color;
#endif
}
