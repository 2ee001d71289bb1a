/*{
  "description": "Moves the artist's own pixels about with noise. Only water moves, and only onto water.",
  "stages": {"raise": 10, "paint": 5},
  "state": {"pace": "vec4"},
  "parameters": {
    "amplitude": {"type": "number", "default": 2.4, "range": [0, 24], "unit": "pixels",
                  "description": "The furthest that a pixel moves."},
    "size": {"type": "number", "default": 40, "range": [2, 256], "unit": "pixels",
             "description": "The width of one swirl of the noise."},
    "velocity": {"type": "point", "default": [-5, -5], "unit": "pixels a second",
                 "description": "How the noise scrolls."},
    "image": {"type": "image",
              "description": "Seamless noise to use instead: red moves along x, green along y and blue along the diagonal."}
  }
}*/

void displace_prepare(inout State state) {
    state.displace_pace = pace(2.4);
}

// Alpha is short level dashes. They fray the swirls, whose light would otherwise lie in round blots.
vec4 displace_sample(vec2 at, uint key) {
    Spot place = spot(at, vec2(1.0, 2.6) / displace_size), row = spot(at, vec2(0.16, 1.0));
    float dash = random(beside(row, vec2(fract(0.5 * floor(row.at.y)), 0.0)), key + 101u).x;
    return vec4(displace_image_given ? image_noise(displace_image, place, key) : simplex(place, key + 100u), dash);
}

void displace_raise(State state, inout Water water) {
    Drift copies = drift(state.displace_pace, stagger(water.plane));
    vec2 velocity = displace_velocity + water.flow;
    vec4 sum = displace_sample(water.plane - velocity * copies.age.x, copies.key.x) * copies.weight.x +
               displace_sample(water.plane - velocity * copies.age.y, copies.key.y) * copies.weight.y;
    water.shift += clamp(sum.rg + 0.7071 * sum.b, -1.0, 1.0) * displace_amplitude;
    water.height += 0.8 * sum.b + 0.22 * sum.a;
}

void displace_paint(State state, inout Water water) {
    // Raindrops, wakes and other effects' waves move the art too.
    vec4 source = art_at(water, water.shift + water.slope * 0.6 * displace_amplitude);
    if (source.a > 0.0 && water.shore > 0.0)
        water.color = source.rgb;
}
