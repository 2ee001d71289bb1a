/*{
  "description": "Uses CPU time and no memory.",
  "stages": {"paint": 1},
  "parameters": {
    "rounds": {"type": "integer", "default": 60000, "range": [0, 60000], "description": "How long."}
  }
}*/

void busy_loop_paint(inout Water water) {
    for (float i = 0.0; i < busy_loop_rounds; i++)
        water.color = sin(water.color + i + turn(1.0));
}
