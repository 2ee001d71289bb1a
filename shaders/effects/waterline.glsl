/*{
  "description": "Makes each pool's top edge rise and fall, with a bright rim and a band under it. Floating sprites ride it.",
  "stages": {"paint": 90},
  "fields": ["pools", "scenery"],
  "state": {"now": "vec4", "band_paint": "vec4", "rim_paint": "vec4"},
  "parameters": {
    "height": {"type": "number", "default": 3, "range": [0, 24], "unit": "pixels",
               "description": "How far the edge dips below the waterline."},
    "length": {"type": "number", "default": 44, "range": [4, 512], "unit": "pixels",
               "description": "From one crest to the next, adjusted to fit the loop."},
    "speed": {"type": "number", "default": 20, "range": [-120, 120], "unit": "pixels a second",
              "description": "How fast the crests travel to the right."},
    "band": {"type": "number", "default": 3, "range": [0, 32], "unit": "pixels",
             "description": "The thickness of the band."},
    "color": {"type": "color", "default": "auto",
              "description": "The band; auto is a shade of the water."},
    "rim_color": {"type": "color", "default": "auto", "description": "The rim; auto is almost white."}
  }
}*/

void waterline_prepare(inout State state) {
    state.waterline_rim_paint = color_or(waterline_rim_color, pale_water(state.base_color, 0.9, 0.55));
    state.waterline_band_paint = color_or(waterline_color, lighten(state.base_color, 0.3));
    state.waterline_now = waterline_waves(waterline_length, waterline_speed, vec2(loop_time, loop_seconds));
}

void waterline_paint(State state, inout Water water) {
    Pool pool = pool_at(water);
    float below = pool.falls ? 1e4 : water.position.y - pool.corner.y;
    float depth = below - waterline_height * waterline_dip(state.waterline_now, water.position.x);
    water.color = lay_on(water.color, state.waterline_band_paint, 0.75 * step(depth, 1.0 + waterline_band));
    water.color = lay_on(water.color, state.waterline_rim_paint, step(depth, 1.0));
    if (depth < 0.0) {
        // What stands behind the pool carries on down to the edge.
        vec4 behind = scenery_at(water, vec2(0.0, -below - 0.5 * cell_size));
#ifdef WITH_refraction
        // A sprite in the water is whatever differs from the art.
        vec4 here = scenery_at(water, vec2(0.0));
        if (here.a > 0.99 && distance(here.rgb, water.art) > 0.01)
            behind = here;
#endif
        water.alpha = 0.0;
#ifdef WITH_sky
        if (sky_backdrop) {
            vec4 sky = sky_behind(state, water.position);
            cover_with(water, sky.rgb, sky.a);
        }
#endif
        cover_with(water, behind.rgb, behind.a);
        water.art = water.color;
        water.opacity = 0.0;
    }
}
