// Noise from integer arithmetic: the same on every renderer, and on llvmpipe faster than a texture.

const uvec2 STEPS = uvec2(0x8da6b343u, 0xd8163841u);
const float TO_UNIT = 1.0 / 2147483648.0;

// A place on a grid of unit squares, which is what noise is made on.
struct Spot {
    vec2 at;
    vec2 squares; // after which the grid repeats, where the water must tile
};

// Where a position on the water is, on a grid with `frequency` squares to a pixel.
Spot spot(vec2 position, vec2 frequency) {
    // Patterns grow with enlarged art, whose pixels would otherwise be too coarse for them.
    frequency = tiled(frequency / max(ART_PIXEL, 1.0), 1.0);
    return Spot(position * frequency, floor(frequency * tile_size + 0.5));
}

Spot beside(Spot place, vec2 squares) {
    return Spot(place.at + squares, place.squares);
}

// Bits for the square that is `steps` away from the spot's own.
uint square_bits(Spot place, ivec2 steps, uint key) {
#ifdef TILEABLE
    vec2 corner = floor(place.at) + vec2(steps);
    corner -= place.squares * floor((corner + 0.5) / place.squares);
    steps = ivec2(0);
#else
    vec2 corner = floor(place.at);
#endif
    uvec2 whole = uvec2(ivec2(corner)) + uvec2(uint(int(seed)), key * 7919u);
    uvec2 axes = whole * STEPS + uvec2(steps) * STEPS;
    return (axes.x ^ axes.y) * 0x2c1b3c6du;
}

vec2 signed_pair(uint bits) {
    return vec2(ivec2(uvec2(bits, bits << 11u)));
}

// Two unrelated numbers from -1 to 1, the same all over the spot's square.
vec2 random(Spot place, uint key) {
    uint bits = square_bits(place, ivec2(0), key);
    return signed_pair(bits ^ (bits >> 15u)) * TO_UNIT;
}

// The same, for the key alone.
vec2 random(uint key) {
    return random(Spot(vec2(0.0), vec2(1.0)), key);
}

// Two unrelated smooth noises from -1 to 1, with about one bump to a square.
vec2 noise(Spot place, uint key) {
    vec2 part = place.at - floor(place.at), ease = part * part * (3.0 - 2.0 * part);
    vec2 top = mix(signed_pair(square_bits(place, ivec2(0, 0), key)),
                   signed_pair(square_bits(place, ivec2(1, 0), key)), ease.x);
    vec2 bottom = mix(signed_pair(square_bits(place, ivec2(0, 1), key)),
                      signed_pair(square_bits(place, ivec2(1, 1), key)), ease.x);
    return mix(top, bottom, ease.y) * TO_UNIT;
}

// One such noise, then its slope along x and y.
vec3 sloped_noise(Spot place, uint key) {
    vec2 part = place.at - floor(place.at);
    vec2 ease = part * part * (3.0 - 2.0 * part), rate = 6.0 * part * (1.0 - part);
    uvec4 bits = uvec4(square_bits(place, ivec2(0, 0), key), square_bits(place, ivec2(1, 0), key),
                       square_bits(place, ivec2(0, 1), key), square_bits(place, ivec2(1, 1), key));
    vec4 corners = vec4(ivec4(bits));
    vec2 across = corners.yw - corners.xz, rows = corners.xz + across * ease.x;
    vec2 slope = vec2(mix(across.x, across.y, ease.y), rows.y - rows.x) * rate;
    return vec3(mix(rows.x, rows.y, ease.y), slope) * TO_UNIT;
}

vec3 simplex_corner(vec2 offset, uint bits) {
    float reach = max(0.5 - dot(offset, offset), 0.0);
    vec3 across = vec3(ivec3(uvec3(bits, bits << 4u, bits << 8u)));
    vec3 down = vec3(ivec3(uvec3(bits << 12u, bits << 16u, bits << 20u)));
    return reach * reach * reach * (across * offset.x + down * offset.y);
}

// Three unrelated noises from about -1 to 1, on a grid of triangles that shows no direction.
vec3 simplex(Spot place, uint key) {
#ifdef TILEABLE
    // No rectangle repeats that grid.
    place = Spot(place.at * 2.0, place.squares * 2.0);
    return 0.7 * vec3(noise(place, key), noise(beside(place, vec2(0.5)), key + 500u).x);
#else
    const float SKEW = 0.3660254, UNSKEW = 0.2113249;
    Spot skewed = beside(place, vec2((place.at.x + place.at.y) * SKEW));
    vec2 corner = floor(skewed.at), first = place.at - corner + (corner.x + corner.y) * UNSKEW;
    ivec2 middle = first.x > first.y ? ivec2(1, 0) : ivec2(0, 1);
    vec3 sum = simplex_corner(first, square_bits(skewed, ivec2(0), key)) +
               simplex_corner(first - vec2(middle) + UNSKEW, square_bits(skewed, middle, key)) +
               simplex_corner(first - 1.0 + 2.0 * UNSKEW, square_bits(skewed, ivec2(1), key));
    return sum * (38.0 * TO_UNIT);
#endif
}

// A user's image as noise: its red, green and blue, stretched over four squares.
vec3 image_noise(sampler2D image, Spot place, uint key) {
#ifdef TILEABLE
    vec2 across = place.at / place.squares * max(floor(place.squares * 0.25 + 0.5), 1.0);
#else
    vec2 across = place.at * 0.25;
#endif
    vec4 color = image_at(image, (across + random(key)) * vec2(textureSize(image, 0)));
    return color.rgb * color.a * 2.0 - 1.0;
}
