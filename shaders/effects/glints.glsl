/*{
  "description": "Lets the highest crests catch the sun.",
  "stages": {"paint": 80},
  "parameters": {
    "amount": {"type": "number", "default": 0.35, "range": [0, 1],
               "description": "How much of the surface glints."},
    "color": {"type": "color", "default": "auto",
              "description": "The colour of a glint; auto is almost white."}
  }
}*/

void glints_paint(inout Water water) {
    float over = glints_amount > 0.0 ? water.height - mix(1.25, 0.35, glints_amount) : -1.0;
    vec4 sun = color_or(glints_color, mix(lighten(water.base, 0.9), vec3(1.0), 0.6));
    water.color = lay_on(water.color, sun, 0.35 * step(0.0, over) + 0.65 * step(0.1, over));
}
