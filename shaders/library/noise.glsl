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

// One such noise, then its slope along x and y.
vec3 sloped_noise(vec2 at, uint key) {
    vec2 corner = floor(at), part = at - corner;
    vec2 ease = part * part * (3.0 - 2.0 * part), rate = 6.0 * part * (1.0 - part);
    uint bits = lattice(corner, key);
    vec4 corners = vec4(ivec4(scramble(bits), scramble(bits + STEP_X), scramble(bits + STEP_Y),
                              scramble(bits + STEP_X + STEP_Y)));
    vec2 across = corners.yw - corners.xz, rows = corners.xz + across * ease.x;
    vec2 slope = vec2(mix(across.x, across.y, ease.y), rows.y - rows.x) * rate;
    return vec3(mix(rows.x, rows.y, ease.y), slope) * TO_UNIT;
}

vec3 simplex_corner(vec2 offset, uint bits) {
    float reach = max(0.5 - dot(offset, offset), 0.0);
    bits = scramble(bits);
    vec3 across = vec3(ivec3(bits, bits << 4, bits << 8));
    vec3 down = vec3(ivec3(bits << 12, bits << 16, bits << 20));
    return reach * reach * reach * (across * offset.x + down * offset.y);
}

// Three unrelated noises from about -1 to 1, on a grid of triangles that shows no direction.
vec3 simplex(vec2 at, uint key) {
    const float SKEW = 0.3660254, UNSKEW = 0.2113249;
    vec2 corner = floor(at + (at.x + at.y) * SKEW);
    vec2 first = at - corner + (corner.x + corner.y) * UNSKEW;
    bool right = first.x > first.y;
    uint bits = lattice(corner, key);
    vec3 sum = simplex_corner(first, bits) +
               simplex_corner(first - (right ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) + UNSKEW,
                              bits + (right ? STEP_X : STEP_Y)) +
               simplex_corner(first - 1.0 + 2.0 * UNSKEW, bits + STEP_X + STEP_Y);
    return sum * (38.0 * TO_UNIT);
}

// A user's image as noise: its red, green and blue, with four bumps taken to span it.
vec3 image_noise(sampler2D image, vec2 at, uint key) {
    vec2 across = at * 0.25 + random(vec2(0.0), key);
    vec4 color = image_at(image, across * vec2(textureSize(image, 0)));
    return color.rgb * color.a * 2.0 - 1.0;
}
