// What effects work on. Lengths are map pixels.

struct Ripples {
    float rain;    // a height, from -1 to 1
    float sprites; // the same, of their rings and wakes
    float contact; // the distance to where a sprite meets the water, up to 32
};

struct Water {
    vec2 cell;     // the middle of its pixel in the planes
    vec2 position; // on the map
    vec2 pair;     // the same, or that of the pixel to its left if that is in an even column
    vec2 plane;    // on the water's surface, where patterns are drawn
    vec2 flow;     // the current, in pixels a second
    float shore;   // the distance to land, up to 64
    float height;  // of the surface, about -1 to 1
    vec2 slope;    // of the surface, about -1 to 1 each way
    vec2 shift;    // how far off to look for what is mirrored here
    vec3 art;      // what the map shows here
    vec4 sky;      // the sky overhead; transparent when there is none
    vec3 color;    // the result so far, which starts as the art
    float opacity; // of the result over the art
    float alpha;   // of the pixel in the end, for water that does not fill it
    Ripples ripples;
};

// Cycles a pixel, adjusted where the water must tile so that at least `fewest` whole ones fit.
vec2 tiled(vec2 frequency, float fewest) {
#ifdef TILEABLE
    return sign(frequency) * max(floor(abs(frequency) * tile_size + 0.5), fewest) / tile_size;
#else
    return frequency;
#endif
}

// A user's image, repeating, with one of its pixels to each unit of `at`.
vec4 image_at(sampler2D image, vec2 at) {
    vec2 size = vec2(textureSize(image, 0));
    return texelFetch(image, min(ivec2(fract(at / size) * size), ivec2(size) - 1), 0);
}
