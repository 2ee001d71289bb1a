/*{
  "description": "Lets the highest crests catch the sun.",
  "stages": {"paint": 80},
  "parameters": {
    "amount": {"type": "number", "default": 0.45, "range": [0, 1],
               "description": "How much of the surface glints."},
    "size": {"type": "number", "default": 1, "range": [0.5, 16], "unit": "pixels",
             "description": "The thickness of a glint."},
    "color": {"type": "color", "default": "auto",
              "description": "The colour of a glint; auto is almost white."}
  }
}*/

void glints_paint(inout Water water) {
    // Only some short dashes can glint, so that a crest sparkles rather than turning white.
    Spot place = spot(water.plane, vec2(1.0 / 6.0, 1.0) / glints_size);
    vec2 dash = random(beside(place, vec2(0.5 * mod(floor(place.at.y), 2.0), 0.0)), 21u);
    float over = water.height + 0.2 * dash.y - mix(1.2, 0.1, glints_amount);
    float shine = 0.35 * step(0.0, over) + 0.65 * step(0.13, over);
    vec4 sun = color_or(glints_color, mix(lighten(water.base, 0.9), vec3(1.0), 0.55));
    water.color = lay_on(water.color, sun, shine * step(0.6, dash.x) * sign(glints_amount));
}
