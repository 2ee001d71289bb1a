/*{
  "description": "Wobbles the surface's patterns with a slowly scrolling normal map.",
  "stages": {"warp": 40},
  "state": {"pace": "vec4"},
  "parameters": {
    "strength": {"type": "number", "default": 3.2, "range": [0, 32], "unit": "pixels",
                 "description": "How far it pushes them."},
    "size": {"type": "number", "default": 22, "range": [2, 256], "unit": "pixels",
             "description": "The width of one wobble."},
    "velocity": {"type": "point", "default": [6, 4], "unit": "pixels a second",
                 "description": "How the wobbles travel."},
    "image": {"type": "image",
              "description": "A seamless normal map to use instead of the built-in one."}
  }
}*/

void distortion_prepare(inout State state) {
    state.distortion_pace = pace(3.0);
}

vec2 distortion_sample(vec2 at, uint key) {
    Spot place = spot(at, vec2(1.0 / distortion_size));
    return distortion_image_given ? image_noise(distortion_image, place, key).xy : noise(place, key + 70u);
}

void distortion_warp(State state, inout Water water) {
    Drift copies = drift(state.distortion_pace, stagger(water.plane));
    vec2 velocity = distortion_velocity + water.flow;
    vec2 push = distortion_sample(water.plane - velocity * copies.age.x, copies.key.x) * copies.weight.x +
                distortion_sample(water.plane - velocity * copies.age.y, copies.key.y) * copies.weight.y;
    water.plane += push * distortion_strength;
    push *= min(distortion_strength * 0.3, 1.0);
    water.slope += push;
    water.height += push.y;
}
