// What effects work on. Lengths are map pixels.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;

struct Water {
    vec2 cell;     // the middle of its pixel in the planes
    vec2 position; // on the map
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
};

// Marks a float or a vector that is the same for a whole frame, one to a line.
#define steady

steady vec2 map_size;
steady vec3 own_color; // of the art under this body of water, on average
steady vec3 base_color; // of this body of water as a whole, once tint has prepared
steady vec2 camera;    // how far it has panned
steady float density;  // cells to a map pixel
steady float cell_size;
steady vec2 window_corner;
steady vec2 last_cell;
steady vec2 texel_size;
steady float page_columns;
steady float first_row;
steady float row_size;
steady float water_alone;

uniform vec2 tile_corner, tile_size; // of what is shown; read only where the water must tile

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
