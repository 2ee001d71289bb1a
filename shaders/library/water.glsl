// What effects work on, and the pictures that they can read. Lengths are map pixels.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2DArray;

struct Water {
    ivec2 cell;    // for reading the planes
    vec2 position; // on the map
    vec2 plane;    // on the water's surface, where patterns are drawn
    vec2 flow;     // the current, in pixels a second
    float shore;   // the distance to land, up to 64
    float height;  // of the surface, about -1 to 1
    vec2 slope;    // of the surface, about -1 to 1 each way
    vec3 art;      // what the map shows here
    vec3 base;     // the colour of this body of water as a whole
    vec4 sky;      // the sky overhead; transparent when there is none
    vec3 color;    // the result so far, which starts as the art
    float opacity; // of the result over the art
};

// Marks a float or a vector that is the same for a whole frame, one to a line.
#define steady

steady vec2 map_size;
steady vec3 own_color; // of the art under this body of water, on average
steady float density;  // cells to a map pixel
steady float cell_size;
steady vec2 window_corner;
steady vec2 window_last;
steady float page_columns;
steady float first_row;
steady float water_alone;

uniform usampler2DArray art_plane, reflection_plane;

const int PAGE_BITS = 10, PAGE_MASK = (1 << PAGE_BITS) - 1;
const float SHORE_REACH = 255.0 / 4.0;

uint read_plane(usampler2DArray plane, ivec2 cell) {
    ivec2 page = cell >> PAGE_BITS;
    int layer = page.y * int(page_columns) + page.x;
    return texelFetch(plane, ivec3(cell & PAGE_MASK, layer), 0).r;
}

vec4 unpack_color(uint bytes) {
    return vec4(ivec4(uvec4(bytes, bytes >> 8, bytes >> 16, bytes >> 24) & 255u)) * (1.0 / 255.0);
}

ivec2 cell_at(Water water, vec2 offset) {
    return clamp(water.cell + ivec2(floor(offset * density + 0.5)), ivec2(0), ivec2(window_last));
}

// The map's art some way off. Alpha is the distance to the shore over SHORE_REACH: 0 on land.
vec4 art_at(Water water, vec2 offset) {
    return unpack_color(read_plane(art_plane, cell_at(water, offset)));
}

// What is mirrored in the water some way off. Needs the field "reflections".
vec4 reflection_at(Water water, vec2 offset) {
    return unpack_color(read_plane(reflection_plane, cell_at(water, offset)));
}

// A user's image, repeating, with one of its pixels to each unit of `at`.
vec4 image_at(sampler2D image, vec2 at) {
    vec2 size = vec2(textureSize(image, 0));
    return texelFetch(image, min(ivec2(fract(at / size) * size), ivec2(size) - 1), 0);
}
