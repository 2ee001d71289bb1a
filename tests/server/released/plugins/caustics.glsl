/*{
  "format": 1,
  "description": "Casts a moving net of sunlight on the bed, brightest in the shallows.",
  "stages": {"paint": 28},
  "parameters": {
    "strength": {"type": "number", "default": 0.7, "range": [0, 1],
                 "description": "How bright the net is."},
    "size": {"type": "number", "default": 22, "range": [6, 256], "unit": "pixels",
             "description": "The width of a mesh."},
    "period": {"type": "number", "default": 2.5, "range": [0.25, 60], "unit": "seconds",
               "description": "How long the net takes to sway once, adjusted to fit the loop."},
    "reach": {"type": "number", "default": 56, "range": [4, 256], "unit": "pixels",
              "description": "How far from the shore it is half as bright."},
    "color": {"type": "color", "default": "#f2ffe0", "description": "The colour of the light."}
  }
}*/

steady vec2 caustics_sway;

void caustics_prepare() {
    caustics_sway = heading(360.0 * turn(caustics_period)) * 0.2;
}

// Each unit square has a point that circles in it. Light gathers where two or three points are
// equally near, so a smooth minimum of the distances gives threads that swell where they meet.
float caustics_net(Spot place) {
    float sum = 0.0, most = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            vec2 square = floor(place.at) + vec2(x, y), own = random(beside(place, vec2(x, y)), 40u);
            vec2 circling = own.yx * caustics_sway.x + vec2(-own.x, own.y) * caustics_sway.y;
            float weight = exp2(-13.0 * distance(place.at, square + 0.5 + own * 0.34 + circling));
            sum += weight;
            most = max(most, weight);
        }
    return sum / most - 1.0;
}

void caustics_paint(inout Water water) {
    Spot place = spot(water.plane + water.slope * 1.2, vec2(1.0, 1.35) / caustics_size);
    vec2 bend = noise(beside(place, caustics_sway + 0.5), 41u);
    float net = caustics_net(beside(place, bend * 0.3));
    float light = caustics_strength * exp2(-water.shore / caustics_reach) * (1.0 + 0.45 * bend.x);
    water.color = shade(water.color, light * (0.5 * smoothstep(0.0, 0.7, net) - 0.12));
    water.color = lay_on(water.color, caustics_color, min(light * smoothstep(0.45, 1.4, net), 1.0));
}
