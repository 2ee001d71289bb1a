// Motion that repeats with the loop, however long or short that is.

const float TAU = 6.2831853;

// The whole number of cycles, of about `seconds` each, that fit the loop.
float cycles_of(float seconds) {
    return max(1.0, floor(loop_seconds / seconds + 0.5));
}

// How far through such a cycle the loop is, from 0 to 1.
float turn(float seconds) {
    return fract(cycles_of(seconds) * (loop_time / loop_seconds));
}

// A wave that travels along some distance d has the phase d * x - y, in turns.
vec2 travel(float wavelength, float speed) {
    return travel_in(wavelength, speed, vec2(loop_time, loop_seconds));
}

// A pattern that only moves on can never come back to its start. So two copies of it take turns:
// each is carried along for a while, then swapped for another while it has no weight.
struct Drift {
    vec2 age;    // in seconds; the same wherever a copy shows, so that it keeps its shape
    vec2 weight; // the squares sum to 1, which keeps the contrast of unrelated patterns
    uvec2 key;   // tells the copies apart
};

// Close to a sine of half a turn, for x from 0 to 1.
vec2 arch(vec2 x) {
    vec2 hump = x * (1.0 - x);
    return hump * (3.1 + 3.6 * hump);
}

// For `drift`, so that each copy lives for about `seconds`.
vec4 pace(float seconds) {
    float count = cycles_of(seconds);
    return vec4(count * (loop_time / loop_seconds), loop_seconds / count, count, 1.0 / count);
}

// `offset` staggers the swaps, in lives. Near 0.5, an uneven current stretches the copies least.
Drift drift(vec4 timing, float offset) {
    vec2 lives = timing.x + offset + vec2(0.0, 0.5);
    vec2 whole = floor(lives), part = lives - whole;
    whole -= timing.z * floor((whole + 0.5) / timing.z);
    return Drift((part - offset) * timing.y, arch(part), uvec2(ivec2(whole)) * 2u + uvec2(0u, 1u));
}

// An offset for `drift` that changes slowly over the water, so that no swap is seen everywhere.
float stagger(vec2 at) {
    vec2 zigzag = abs(fract(at * tiled(vec2(1.0 / 263.0, 1.0 / 181.0), 1.0)) - 0.5);
    return zigzag.x + zigzag.y;
}

// A unit vector; 0 degrees is to the right and 90 is down.
vec2 heading(float degrees) {
    return vec2(cos(radians(degrees)), sin(radians(degrees)));
}
