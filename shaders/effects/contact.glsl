/*{
  "description": "Draws a hard band of foam wherever land or a sprite meets the water.",
  "stages": {"warp": 1, "paint": 75},
  "fields": ["ripples"],
  "parameters": {
    "width": {"type": "number", "default": 3.2, "range": [0, 12], "unit": "pixels",
              "description": "How far the band reaches."},
    "color": {"type": "color", "default": "#ffffff", "description": "The colour of the foam."},
    "distortion": {"type": "number", "default": 0.5, "range": [0, 1],
                   "description": "How much the waves make it swell and shrink."}
  }
}*/

void contact_warp(inout Water water) {
    water.ripples.contact = ripples_standing(water).contact;
    ivec2 range = ripples_range(water.cell);
    for (int i = range.x; i < range.y; i++) {
        RipplesSource source = ripples_source(water, i);
        if (source.kind == RIPPLES_CONTACT && source.away < 14.0)
            water.ripples.contact = min(water.ripples.contact, source.away);
    }
}

void contact_paint(inout Water water) {
    // A sprite hides the middle of its own foam, so that reaches further.
    float contact = water.ripples.contact;
    float distance = min(water.shore, contact < 14.0 ? 0.55 * contact : SHORE_REACH);
    float swell = clamp(water.slope.x + water.height, -1.3, 1.3);
    float width = contact_width * (1.0 + contact_distortion * swell);
    // The water is aerated a little further out.
    float amount = 0.25 * step(distance, width + 0.8 * contact_width) + 0.75 * step(distance, width);
    water.color = lay_on(water.color, contact_color, amount);
}
