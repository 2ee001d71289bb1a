/*{
  "description": "Draws foam round rocks and posts, their wakes in a current, and the shadows of bridges.",
  "stages": {"paint": 72},
  "fields": ["obstacles"],
  "state": {"pale": "vec4", "pace": "vec4", "rings": "vec3"},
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
    // A collar that swells, and a ring that leaves it and thins out: their radii, and its width.
    float age = turn(1.8);
    state.obstacles_rings = vec3(1.25 - abs(age - 0.5), 1.0 + 2.2 * age, 0.5 * (1.0 - age)) * obstacles_foam;
}

// From about -1 to 1: clots of foam that the current carries off.
float obstacles_clots(State state, Water water) {
    Drift copies = drift(state.obstacles_pace, stagger(water.plane * 4.0));
    vec2 frequency = vec2(0.24, 0.3);
    return noise(spot(water.plane - water.flow * copies.age.x, frequency), copies.key.x + 120u).x * copies.weight.x +
           noise(spot(water.plane - water.flow * copies.age.y, frequency), copies.key.y + 120u).x * copies.weight.y;
}

void obstacles_paint(State state, inout Water water) {
#if FIELD_obstacles
#ifdef WITH_flow
    Obstacles near = obstacles_at(water, clamp(water.slope, -1.0, 1.0));
#else
    Obstacles near = obstacles_at(water, vec2(0.0));
#endif
    float away = near.away < 7.9 ? near.away + 0.4 * water.height : 99.0;
    float foam = abs(away - state.obstacles_rings.y) < state.obstacles_rings.z ? 0.45 : 0.0;
    foam = max(away, 0.0) < state.obstacles_rings.x ? 0.85 : foam;
#ifdef WITH_flow
    float clots = obstacles_clots(state, water);
    float froth = near.churn * obstacles_wakes * (1.0 + 1.1 * clots);
    water.color = darken(water.color, 0.12 * step(0.4, near.lee * obstacles_wakes * (1.0 - 0.4 * clots)));
    foam = max(foam, 0.45 * step(0.3, froth) + 0.55 * step(0.58, froth));
#endif
    water.color = darken(water.color, obstacles_shadow * near.shadow);
    water.color = lay_on(water.color, state.obstacles_pale, foam);
#endif
}
