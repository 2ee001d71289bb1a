/*{
  "description": "Rolls a swell across the water, on which floating sprites bob.",
  "stages": {"warp": 50},
  "state": {"now": "vec4"},
  "parameters": {
    "height": {"type": "number", "default": 2, "range": [0, 24], "unit": "pixels",
               "description": "How far the surface rises and falls: its choppiness."},
    "length": {"type": "number", "default": 110, "range": [8, 1024], "unit": "pixels",
               "description": "From one crest to the next."},
    "period": {"type": "number", "default": 2, "range": [0.2, 30], "unit": "seconds",
               "description": "The time between crests. To fit the loop at the same speed, length and period change together."},
    "direction": {"type": "number", "default": 45, "range": [-360, 360], "unit": "degrees",
                  "description": "Which way they roll: 0 is right and 90 is down."}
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
