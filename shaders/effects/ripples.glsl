/*{
  "description": "Draws rings around sprites that stand in the water, and wakes behind those that move.",
  "stages": {"warp": 1, "raise": 99, "paint": 70},
  "fields": ["ripples"],
  "state": {"turn": "float", "gap": "float"},
  "parameters": {
    "strength": {"type": "number", "default": 0.6, "range": [0, 1],
                 "description": "How clearly both show."},
    "rings": {"type": "number", "default": 0.75, "range": [0, 1],
              "description": "How high the rings are."},
    "reach": {"type": "number", "default": 12, "range": [2, 48], "unit": "pixels",
              "description": "How far the rings spread."},
    "wakes": {"type": "number", "default": 1, "range": [0, 1],
              "description": "How high the wakes are."},
    "wake_length": {"type": "number", "default": 40, "range": [4, 200], "unit": "pixels",
                    "description": "How far a wake trails behind its sprite."}
  }
}*/

// How far a wake spreads for each pixel that it trails.
const float RIPPLES_SPREAD = 0.46;

// A standing sprite sends out a ring about every 0.9 seconds, which lives for twice that.
void ripples_prepare(inout State state) {
    state.ripples_turn = turn(0.9);
    state.ripples_gap = max(loop_seconds / cycles_of(0.9) / 1.8, 0.125); // in lives
}

float ripples_ring(float away, float age) {
    return ripples_crest(away - ripples_reach * age) * ripples_rings * clamp(min(age * 8.0, 1.0) * (1.0 - age), 0.0, 1.0);
}

// Of all the rings around a standing sprite, the nearest.
float ripples_around(State state, float away, float phase) {
    float youngest = fract(state.ripples_turn + phase);
    float ring = max(floor(away / (ripples_reach * state.ripples_gap) - youngest + 0.5), 0.0);
    return ripples_ring(away, (youngest + ring) * state.ripples_gap);
}

// A crest on either side of the sprite's trail, further out with age, which makes a V.
float ripples_wake(RipplesSource source) {
    float spread = 0.45 * source.radius + RIPPLES_SPREAD * ripples_wake_length * source.age;
    float fade = (1.0 - source.age) * clamp(1.5 - 0.4 * source.beyond, 0.0, 1.0);
    return ripples_crest(source.away - spread) * ripples_wakes * fade;
}

void ripples_warp(State state, inout Water water) {
    float height = 0.0;
#if FIELD_ripples
    RipplesStanding standing = ripples_standing(water);
    height = ripples_taller(ripples_around(state, standing.away.x, standing.phase.x),
                            ripples_around(state, standing.away.y, standing.phase.y));
#endif
    ivec2 range = ripples_range(water.cell);
    for (int i = range.x; i < range.y; i++) {
        RipplesSource source = ripples_source(water, i);
        if (source.kind == RIPPLES_RING)
            height = ripples_taller(height, ripples_ring(source.away - source.radius, source.age));
        if (source.kind == RIPPLES_WAKE)
            height = ripples_taller(height, ripples_wake(source));
    }
    water.ripples.sprites = height;
}

void ripples_raise(State state, inout Water water) {
    float height = water.ripples.sprites * ripples_strength;
    water.height += 0.3 * height;
    water.slope += vec2(height);
}

void ripples_paint(State state, inout Water water) {
    // The waves break the rings up, so that they do not look ruled.
    float height = water.ripples.sprites * (1.0 + 0.35 * water.slope.x);
    water.color = ink_ripple(state.base_color, water.color, height, ripples_strength);
}
