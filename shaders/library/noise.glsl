// Noise from integer arithmetic: the same on every renderer, and on llvmpipe faster than a texture.
steady float seed;

const uint STEP_X = 0x8da6b343u, STEP_Y = 0xd8163841u, STEP_KEY = 0x9e3779b1u;

uint scramble(uint bits) {
    return (bits ^ (bits >> 15)) * 0x2c1b3c6du;
}

uint lattice(vec2 corner, uint key) {
    uvec2 whole = uvec2(ivec2(corner));
    return whole.x * STEP_X + whole.y * STEP_Y + (key + uint(int(seed))) * STEP_KEY;
}

const float TO_UNIT = 1.0 / 2147483648.0;

vec2 signed_pair(uint bits) {
    return vec2(ivec2(bits, bits << 11));
}

// Two unrelated numbers from -1 to 1 for the unit square that `at` lies in.
vec2 random(vec2 at, uint key) {
    return signed_pair(scramble(scramble(lattice(floor(at), key)))) * TO_UNIT;
}

// Two unrelated smooth noises from -1 to 1, with about one bump to each unit of `at`.
vec2 noise(vec2 at, uint key) {
    vec2 corner = floor(at), part = at - corner;
    vec2 ease = part * part * (3.0 - 2.0 * part);
    uint bits = lattice(corner, key);
    vec2 top = mix(signed_pair(scramble(bits)), signed_pair(scramble(bits + STEP_X)), ease.x);
    bits += STEP_Y;
    vec2 bottom = mix(signed_pair(scramble(bits)), signed_pair(scramble(bits + STEP_X)), ease.x);
    return mix(top, bottom, ease.y) * TO_UNIT;
}

// A user's image as noise: its red and green, with four bumps taken to span it.
vec2 image_noise(sampler2D image, vec2 at, uint key) {
    vec2 across = at * 0.25 + random(vec2(0.0), key);
    return image_at(image, across * vec2(textureSize(image, 0))).rg * 2.0 - 1.0;
}
