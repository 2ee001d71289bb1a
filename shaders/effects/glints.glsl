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

steady vec4 glints_sun;
steady vec2 glints_frequency;
steady float glints_height; // that a crest must reach

void glints_prepare() {
    glints_sun = color_or(glints_color, pale_water(0.9, 0.55));
    glints_sun.a *= sign(glints_amount);
    glints_frequency = vec2(1.0 / 6.0, 1.0) / glints_size;
    glints_height = mix(1.2, 0.1, glints_amount);
}

void glints_paint(inout Water water) {
    // Only some short dashes can glint, so that a crest sparkles rather than turning white.
    Spot place = spot(water.plane, glints_frequency);
    vec2 dash = random(beside(place, vec2(fract(0.5 * floor(place.at.y)), 0.0)), 21u);
    float over = water.height + 0.2 * dash.y - glints_height;
    float shine = over < 0.0 || dash.x < 0.6 ? 0.0 : over < 0.13 ? 0.35 : 1.0;
    water.color = lay_on(water.color, glints_sun, shine);
}
