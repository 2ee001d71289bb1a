/*{
  "description": "Draws foam round rocks and posts, their wakes in a current, and the shadows of bridges.",
  "stages": {"paint": 72},
  "fields": ["obstacles"],
  "state": {"pale": "vec4", "pace": "vec4", "turn": "float"},
  "parameters": {
    "foam": {"type": "number", "default": 1.5, "range": [0, 4], "unit": "pixels",
             "description": "How far the foam reaches from a rock or a post of the map."},
    "wakes": {"type": "number", "default": 1, "range": [0, 2],
              "description": "How much foam a current makes before and behind what stands in it."},
    "shadow": {"type": "number", "default": 0.42, "range": [0, 1],
               "description": "How dark the water is under a bridge or a dock."},
    "color": {"type": "color", "default": "auto",
              "description": "The colour of the foam; auto is a very pale shade of the water."}
  }
}*/

void obstacles_prepare(inout State state) {
    state.obstacles_pale = color_or(obstacles_color, pale_water(state.base_color, 0.8, 0.6));
    state.obstacles_pace = pace(1.0);
    state.obstacles_turn = turn(1.8);
}

// From about -1 to 1: clots of foam that the current carries off.
float obstacles_clots(State state, Water water) {
    Drift copies = drift(state.obstacles_pace, stagger(water.position * 4.0));
    vec2 frequency = vec2(0.24, 0.3);
    return noise(spot(water.plane - water.flow * copies.age.x, frequency), copies.key.x + 120u).x * copies.weight.x +
           noise(spot(water.plane - water.flow * copies.age.y, frequency), copies.key.y + 120u).x * copies.weight.y;
}

void obstacles_paint(State state, inout Water water) {
#if FIELD_obstacles
    Obstacles near = obstacles_at(water, clamp(water.slope, -1.0, 1.0));
    // A collar that swells, and a ring that leaves it and breaks up.
    float age = fract(state.obstacles_turn + stagger(water.position * 3.0));
    float collar = step(near.away, obstacles_foam * (1.25 - abs(age - 0.5)));
    float ring = step(abs(near.away - obstacles_foam * (1.0 + 2.6 * age)), 0.75 * (1.0 - age));
    float foam = max(0.85 * collar, 0.45 * ring) * step(near.away, 7.9) * step(0.01, obstacles_foam);
#ifdef WITH_flow
    float clots = obstacles_clots(state, water);
    float froth = near.churn * obstacles_wakes * (1.0 + 1.1 * clots);
    water.color = darken(water.color, 0.12 * step(0.4, near.lee * obstacles_wakes * (1.0 - 0.4 * clots)));
    foam = max(foam, 0.45 * step(0.3, froth) + 0.55 * step(0.58, froth));
#endif
    water.color = darken(water.color, obstacles_shadow * near.shadow);
    water.color = lay_on(water.color, state.obstacles_pale, foam * (1.0 - 0.6 * obstacles_shadow * near.shadow));
#endif
}
