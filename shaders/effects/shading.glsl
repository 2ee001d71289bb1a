/*{
  "description": "Lightens the crests of the surface and darkens its troughs.",
  "stages": {"paint": 50},
  "parameters": {
    "light": {"type": "number", "default": 0.2, "range": [0, 1],
              "description": "How much paler the crests are."},
    "shadow": {"type": "number", "default": 0.15, "range": [0, 1],
               "description": "How much darker the troughs are."},
    "steps": {"type": "integer", "default": 2, "range": [0, 16],
              "description": "The number of shades each way; 0 is smooth."}
  }
}*/

void shading_paint(inout Water water) {
    bool crest = water.height > 0.0;
    float amount = in_steps(smoothstep(0.05, 0.85, abs(water.height) * (crest ? 1.0 : 0.82)), shading_steps);
    water.color = shade(water.color, amount * (crest ? shading_light : -shading_shadow));
}
