/*{
  "description": "Draws a net of foam, with a darker net beneath it.",
  "stages": {"paint": 56},
  "state": {"frequency": "vec2", "pace": "vec4", "wander": "vec2"},
  "parameters": {
    "size": {"type": "number", "default": 46, "range": [4, 512], "unit": "pixels",
             "description": "The width of one cell of the net."},
    "thickness": {"type": "number", "default": 1.7, "range": [0, 32], "unit": "pixels",
                  "description": "The width of its lines."},
    "cells": {"type": "choice", "values": ["curved", "straight"], "default": "curved",
              "description": "The shape of the cells."},
    "gaps": {"type": "number", "default": 0.4, "range": [0, 1],
             "description": "How much the light lines thin out and break."},
    "color": {"type": "color", "default": "#ffffff", "description": "The light foam."},
    "dark_color": {"type": "color", "default": "auto",
                   "description": "The dark foam; auto is a shade of the water."},
    "offset": {"type": "point", "default": [11, 9], "unit": "pixels",
               "description": "Where the dark net lies from the light one."},
    "image": {"type": "image",
              "description": "A seamless pattern, white on black and four cells wide, to use instead."}
  }
}*/

void foam_prepare(inout State state) {
    // Where the water must tile, the staggered rows come in pairs.
    state.foam_frequency = tiled(vec2(1.0, 0.725) / foam_size, 1.0) * vec2(1.0, 2.0);
    state.foam_pace = pace(3.0);
    // The gaps go round a circle.
    state.foam_wander = heading(360.0 * turn(16.0)) * 0.06 * min(loop_seconds, 16.0);
}

// About the distance to the edge of a Voronoi cell, in cells. The rows are staggered like bricks,
// so the nearest three sites are among seven.
float foam_net(Spot place, uint key) {
    float odd = 2.0 * fract(0.5 * floor(place.at.y));
    place.at.x -= 0.5 * odd;
    vec2 part = place.at - floor(place.at) - 0.5;
    const vec2 AROUND[7] = vec2[](vec2(0, 0), vec2(1, 0), vec2(-1, 0), vec2(0.5, 1), vec2(-0.5, 1),
                                  vec2(0.5, -1), vec2(-0.5, -1));
    float squares[7];
    for (int i = 0; i < 7; i++) {
        Spot row = beside(place, vec2(odd * abs(AROUND[i].y), 0.0));
        vec2 jitter = signed_pair(square_bits(row, ivec2(floor(AROUND[i])), key + 80u));
        vec2 off = AROUND[i] + jitter * (0.3 * TO_UNIT) - part;
        squares[i] = dot(off, off);
    }
    vec2 pair = vec2(min(squares[0], squares[1]), max(squares[0], squares[1]));
    vec3 nearest = vec3(min(pair, vec2(squares[2], max(pair.x, squares[2]))), max(pair.y, squares[2]));
    for (int i = 3; i < 7; i++)
        nearest = min(nearest, vec3(squares[i], max(nearest.xy, squares[i])));
    vec2 edges = 0.5 * (nearest.yz - nearest.x);
    // Lines swell where two edges are near at once, which rounds the corners.
    float swell = (0.85 * edges.x * edges.x + 0.006) / (edges.y + 0.05) - 0.02;
    return foam_cells == 1 ? edges.x : edges.x - swell;
}

float foam_pattern(State state, vec2 at, uint key) {
    Spot place = spot(at, state.foam_frequency);
    return foam_image_given ? -0.3 * image_noise(foam_image, place, key).x : foam_net(place, key);
}

// Under a current the two copies' distances are blended, so the net reshapes rather than fades.
float foam_distance(State state, Water water, vec2 at) {
#ifdef WITH_flow
    Drift copies = drift(state.foam_pace, stagger(water.position));
    vec2 distances = vec2(foam_pattern(state, at - water.flow * copies.age.x, copies.key.x),
                          foam_pattern(state, at - water.flow * copies.age.y, copies.key.y));
    distances += 0.12 * smoothstep(0.7, 0.1, copies.weight);
    return min(distances.x, distances.y);
#else
    return foam_pattern(state, at, 0u);
#endif
}

void foam_paint(State state, inout Water water) {
    float width = 0.5 * foam_thickness * state.foam_frequency.y;
    float dark = step(foam_distance(state, water, water.plane - foam_offset), width * 1.2);
    vec4 shadow = color_or(foam_dark_color, water.color * vec3(0.87));
    water.color = lay_on(water.color, shadow, dark);
    float patchy = noise(beside(spot(water.plane, state.foam_frequency * 0.9), state.foam_wander), 81u).x;
    float thinning = foam_gaps * (1.3 + 2.2 * patchy);
    float light = step(foam_distance(state, water, water.plane), width * (1.25 - 1.6 * max(thinning, 0.0)));
    water.color = lay_on(water.color, foam_color, light);
}
