/*{
  "description": "Washes foam up the shore, and draws it back.",
  "stages": {"paint": 74},
  "state": {"turn": "float"},
  "parameters": {
    "reach": {"type": "number", "default": 20, "range": [2, 60], "unit": "pixels",
              "description": "How far from the shore a wave breaks."},
    "period": {"type": "number", "default": 2.4, "range": [0.4, 30], "unit": "seconds",
               "description": "The time between waves, adjusted to fit the loop."},
    "color": {"type": "color", "default": "#ffffff", "description": "The colour of the foam."}
  }
}*/

void surf_prepare(inout State state) {
    state.surf_turn = turn(surf_period);
}

void surf_paint(State state, inout Water water) {
    // Waves land at different times along a coast.
    float age = fract(state.surf_turn + 0.7 * stagger(water.position));
    float lace = noise(spot(water.plane, vec2(0.2, 0.26)), 130u).x;
    float away = water.shore * (1.0 / surf_reach) + 0.05 * water.height;

    // A crest rises out at sea, and thickens as it runs in.
    float run = age * (1.0 / 0.45);
    float behind = away - (1.0 - run);
    float crest = step(0.0, behind) * step(behind, run * (0.3 + 0.08 * lace) - 0.02) * step(run, 1.0);

    // Then its sheet slides back, slower and slower, and holes open in it.
    float ebb = (age - 0.45) * (1.0 / 0.55);
    float edge = 0.28 + 0.5 * ebb * (2.0 - ebb) + 0.08 * lace;
    float sheet = step(0.0, ebb) * step(away, edge);
    float whole = step(edge - away, 0.13 * (1.0 - ebb) - 0.02) + step(abs(lace), 0.9 * (1.0 - ebb) * (1.0 - ebb) - 0.03);

    float thin = max(sheet * (1.0 - ebb), step(0.0, behind) * step(behind, 0.5 * run) * step(run, 1.0));
    water.color = lay_on(water.color, surf_color, max(0.3 * in_steps(thin, 2.0), min(crest + sheet * whole, 1.0)));
}
