/*{
  "description": "Lights the banks and whatever stands in the liquid, and makes its own edge burn.",
  "stages": {"paint": 62},
  "state": {"turn": "float"},
  "parameters": {
    "strength": {"type": "number", "default": 0.8, "range": [0, 1],
                 "description": "How bright the light is at the shore."},
    "reach": {"type": "number", "default": 14, "range": [1, 48], "unit": "pixels",
              "description": "How far it falls on the land."},
    "color": {"type": "color", "default": "#ff5a14", "description": "The colour of the light."},
    "edge": {"type": "number", "default": 1.2, "range": [0, 8], "unit": "pixels",
             "description": "The width of the bright line along the shore."}
  }
}*/

// The light on the land is painted with the map, by render/prepare/banks.c.

void glow_prepare(inout State state) {
    state.glow_turn = turn(2.0);
}

void glow_paint(State state, inout Water water) {
    vec2 along = water.plane * tiled(vec2(1.0 / 29.0, 1.0 / 23.0) / max(ART_PIXEL, 1.0), 1.0);
    float flare = sine(along.x + 0.3 * sine(along.y) - state.glow_turn) * sine(along.y + state.glow_turn);
    float away = (water.shore - 1.2) / max(glow_edge * (1.0 + 0.45 * flare), 0.001);
    // A dull lip sets the bright line off from a pale bank.
    if (away < 1.7 && glow_edge > 0.0)
        water.color = heated(state.base_color, away < 0.0 ? -0.6 : away < 0.9 ? 1.0 : 0.4);
}
