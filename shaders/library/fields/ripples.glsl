// Rings and wakes. Sprites that stay in one place are in a plane, and whatever moves is in a list.

// Seen from three quarters above, a ring is this much wider than high.
const vec2 RIPPLES_SQUASH = vec2(1.0, 1.7);
// From a crest to the far side of the troughs beside it.
const float RIPPLES_WIDTH = 3.6;

// The kinds of source in the list.
const float RIPPLES_CONTACT = 0.0;
const float RIPPLES_RING = 1.0;
const float RIPPLES_WAKE = 2.0;

// How a pixel lies to one of the list's sources, each of which is a line.
struct RipplesSource {
    float kind;
    float radius; // of what makes the ripple
    float age;    // at the nearest point of the line, from 0 to 1
    float away;   // from that point
    float beyond; // how far past an end of the line
};

RipplesSource ripples_source(Water water, int index) {
    vec4 ends = ripples_vector(2 * index);
    vec4 shape = ripples_vector(2 * index + 1);
    vec2 line = (ends.zw - ends.xy) * RIPPLES_SQUASH;
    vec2 offset = (water.position - ends.xy) * RIPPLES_SQUASH;
    float size = length(line) + 0.001;
    float along = dot(offset, line) / (size * size);
    float nearest = clamp(along, 0.0, 1.0);
    return RipplesSource(shape.x, shape.y, mix(shape.z, shape.w, nearest),
                         length(offset - line * nearest), abs(along - nearest) * size);
}

// How a pixel lies to the sprites that stay in one place.
struct RipplesStanding {
    vec2 away;     // from the nearest two
    vec2 phase;    // of their rings, in turns
    float contact; // the distance to where one meets the water
};

RipplesStanding ripples_standing(Water water) {
#if FIELD_ripples
    vec4 bytes = floor(read_plane(ripple_plane, water.cell) * 255.0 + 0.5);
#else
    vec4 bytes = vec4(255.0);
#endif
    vec2 phase = fract(vec2(bytes.a, floor(bytes.a * 0.0625)) * 0.0625);
    return RipplesStanding(bytes.rg * 0.25 - 4.0, phase, bytes.b * 0.125);
}

// For what floats and is pushed aside: the distance to the nearest sprite, or to the lane that one
// has left. As a lane closes, its distance grows by `closed`.
float ripples_room(Water water, float closed) {
    RipplesStanding standing = ripples_standing(water);
    float room = 0.6 * min(standing.contact, standing.away.x + 2.0);
    ivec2 range = ripples_range(water.cell);
    for (int i = range.x; i < range.y; i++) {
        RipplesSource source = ripples_source(water, i);
        float age = source.age * source.age;
        if (source.kind == RIPPLES_WAKE || source.kind == RIPPLES_RING)
            room = min(room, 0.6 * source.away - 0.35 * source.radius * (1.0 - age) + closed * age);
    }
    return room;
}

// The height at some distance from a crest.
float ripples_crest(float away) {
    float square = away * away * (1.0 / (RIPPLES_WIDTH * RIPPLES_WIDTH));
    float fade = max(1.0 - square, 0.0);
    return (1.0 - 6.0 * square) * fade * fade;
}

// Where two ripples meet, the taller wins, so that a wake has no bumps where its pieces join.
float ripples_taller(float one, float other) {
    return abs(other) > abs(one) ? other : one;
}

// What the effects rain, ripples and contact have found here.
Ripples ripples_at(Water water) {
    return water.ripples;
}
