/*{
  "description": "Lets the highest crests catch the sun.",
  "stages": {"paint": 80},
  "state": {"sun": "vec4", "height": "float"},
  "parameters": {
    "amount": {"type": "number", "default": 0.45, "range": [0, 1],
               "description": "How much of the surface glints."},
    "size": {"type": "number", "default": 1, "range": [0.5, 16], "unit": "pixels",
             "description": "The thickness of a glint."},
    "color": {"type": "color", "default": "auto",
              "description": "The colour of a glint; auto is almost white."}
  }
}*/

void glints_prepare(inout State state) {
    state.glints_sun = color_or(glints_color, pale_water(state.base_color, 0.9, 0.55));
    state.glints_sun.a *= sign(glints_amount);
    state.glints_height = mix(1.2, 0.1, glints_amount); // that a crest must reach
}

void glints_paint(State state, inout Water water) {
    // Only some short dashes can glint, so that a crest sparkles rather than turning white.
    Spot place = spot(water.plane, vec2(1.0 / 6.0, 1.0) / glints_size);
    vec2 dash = random(beside(place, vec2(fract(0.5 * floor(place.at.y)), 0.0)), 21u);
    float over = water.height + 0.2 * dash.y - state.glints_height;
    float shine = over < 0.0 || dash.x < 0.6 ? 0.0 : over < 0.13 ? 0.35 : 1.0;
    water.color = lay_on(water.color, state.glints_sun, shine);
}
