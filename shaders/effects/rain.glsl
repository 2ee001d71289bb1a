/*{
  "description": "Lets raindrops fall and spread in rings.",
  "stages": {"warp": 1, "raise": 99, "paint": 70},
  "fields": ["ripples"],
  "state": {"frequency": "vec2", "layers": "vec2", "lives": "vec2"},
  "parameters": {
    "rate": {"type": "number", "default": 60, "range": [0, 2000], "unit": "drops a second",
             "description": "How many fall on a square of 256 pixels."},
    "size": {"type": "number", "default": 11, "range": [2, 48], "unit": "pixels",
             "description": "The radius that a ring grows to."},
    "strength": {"type": "number", "default": 0.6, "range": [0, 1],
                 "description": "How clearly the rings show."}
  }
}*/

const float RAIN_SECONDS = 0.9;

// From the middle of the largest ring to its far side.
vec2 rain_reach() {
    return (rain_size + RIPPLES_WIDTH) / RIPPLES_SQUASH;
}

// Each square of a grid holds one drop at a time, with room for its whole ring, so a pixel need not
// look at its neighbours. Heavier rain has more grids, laid over each other.
void rain_prepare(inout State state) {
    vec2 frequency = tiled(1.0 / (3.0 * rain_reach()), 1.0);
    float drops = rain_rate * RAIN_SECONDS / (65536.0 * frequency.x * frequency.y);
    float layers = min(ceil(drops * 1.3), 24.0);
    float lives = cycles_of(RAIN_SECONDS);
    state.rain_frequency = frequency;
    state.rain_layers = vec2(layers, drops / max(layers, 1.0)); // and the chance of a drop in each
    state.rain_lives = vec2(lives * (loop_time / loop_seconds), lives);
}

float rain_ring(State state, Spot place, vec2 aside, vec2 room, uint key) {
    float lives = state.rain_lives.x + 0.5 + 0.5 * random(place, key).x;
    float age = fract(lives);
    uint life = uint(floor(lives) >= state.rain_lives.y ? 0 : int(lives)) * 96u;
    vec2 centre = 0.5 + random(place, key + life + 24u) * room;
    vec2 luck = 0.5 + 0.5 * random(place, key + life + 48u);
    float away = length(((fract(place.at) - centre) / state.rain_frequency + aside) * RIPPLES_SQUASH);
    float radius = rain_size * (0.65 + 0.35 * luck.y) * age * (2.0 - age);
    return luck.x < state.rain_layers.y ? ripples_crest(away - radius) * (1.0 - age * age) : 0.0;
}

void rain_warp(State state, inout Water water) {
    // A pair shares its drops, and each pixel has its own distance from them.
    Spot place = spot(water.pair, state.rain_frequency);
    vec2 aside = (water.position - water.pair) / max(ART_PIXEL, 1.0);
    vec2 room = max(0.5 - rain_reach() * state.rain_frequency, 0.0);
    int layer = 0;
    // With the test at the top, llvmpipe would go through the body once more, masked.
    do {
        Spot shifted = beside(place, float(layer) * vec2(0.57, 0.39));
        water.ripples.rain = ripples_taller(water.ripples.rain, rain_ring(state, shifted, aside, room, uint(layer) + 300u));
        layer++;
    } while (layer < int(state.rain_layers.x));
}

void rain_raise(State state, inout Water water) {
    float height = water.ripples.rain * rain_strength;
    water.height += 0.3 * height;
    water.slope += vec2(height);
}

void rain_paint(State state, inout Water water) {
    water.color = ink_ripple(state.base_color, water.color, water.ripples.rain, rain_strength);
}
