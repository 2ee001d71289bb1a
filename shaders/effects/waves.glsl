/*{
  "description": "Rolls a swell across the water, on which floating sprites bob.",
  "stages": {"warp": 50, "paint": 57},
  "state": {"now": "vec4"},
  "parameters": {
    "height": {"type": "number", "default": 2, "range": [0, 24], "unit": "pixels",
               "description": "How far the surface rises and falls: its choppiness."},
    "length": {"type": "number", "default": 110, "range": [8, 1024], "unit": "pixels",
               "description": "From one crest to the next."},
    "period": {"type": "number", "default": 2, "range": [0.2, 30], "unit": "seconds",
               "description": "The time between crests. To fit the loop at the same speed, length and period change together."},
    "direction": {"type": "number", "default": 45, "range": [-360, 360], "unit": "degrees",
                  "description": "Which way they roll: 0 is right and 90 is down."},
    "crests": {"type": "number", "default": 0, "range": [0, 1],
               "description": "How clearly each wave shows, as a pale crest behind a dark trough."}
  }
}*/

void waves_prepare(inout State state) {
#ifdef TILEABLE
    vec2 tile = tile_size;
#else
    vec2 tile = vec2(0.0);
#endif
    state.waves_now = waves_swell(waves_height, waves_length, waves_period, waves_direction,
                                  vec2(loop_time, loop_seconds), tile);
}

void waves_warp(State state, inout Water water) {
    float rise = waves_rise(state.waves_now, water.position);
    water.plane.y += rise;
    water.height += rise * 0.12;
}

void waves_paint(State state, inout Water water) {
    // A crest winds, and is higher in some places than in others.
    vec2 across = state.waves_now.xy, along = vec2(-across.y, across.x);
    float bend = 0.055 * sine(dot(water.position, tiled(1.3 * along + 0.3 * across, 0.0)));
    float size = 1.0 + 0.45 * sine(dot(water.position, tiled(0.8 * along - 0.37 * across, 0.0)));
    // In turns, from the crest.
    float ahead = fract(dot(water.plane, across) + bend - state.waves_now.z + 0.25) - 0.5;
    float light = step(ahead, 0.0) * (0.13 * step(-0.24 * size, ahead) + 0.22 * step(-0.09 * size, ahead));
    float dark = step(0.0, ahead) * (0.07 * step(ahead, 0.24 * size) + 0.09 * step(ahead, 0.1 * size));
    float cap = step(abs(ahead + 0.01), 0.06 * (size - 0.9));
    water.color = shade(water.color, (light - dark) * waves_crests * 1.4);
    water.color = mix(water.color, vec3(1.0), cap * min(2.0 * waves_crests, 1.0));
}
