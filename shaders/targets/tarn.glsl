// tarn's own shaders: a vertex and a fragment shader, or a compute shader in their place. The target
// is no picture but a list of the water's pixels, so that no dry one is shaded or read back.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;

{{defines}}
{{uniforms}}
// A plane is cut into the pages of an array texture.
const float PAGE_SIZE = 1024.0;

// For texelFetch, llvmpipe would look up a mipmap level lane by lane.
vec4 read_plane(sampler2DArray plane, vec2 cell) {
    vec2 page = floor(cell * (1.0 / PAGE_SIZE));
    return texture(plane, vec3(cell * texel_size, page.y * page_columns + page.x));
}

// A scene may have thousands of moving sprites, so their ripples are sorted into bins. The texture
// has each bin's range, and then the vectors.
uniform sampler2D ripples_texture;
const float RIPPLES_BIN = 16.0;

vec4 ripples_vector(int index) {
    return texelFetch(ripples_texture, ivec2(index & 1023, index >> 10), 0);
}

ivec2 ripples_range(vec2 cell) {
#ifdef MOVING_RIPPLES
    vec2 bin = floor(cell * (1.0 / RIPPLES_BIN));
    return ivec2(ripples_vector(int(bin.y * ceil(last_cell.x * (1.0 / RIPPLES_BIN)) + bin.x)).xy);
#else
    return ivec2(0);
#endif
}

{{water}}
// The state is the same for a whole frame, so the vertex shader works it out and passes it on in flat
// varyings. The fragment shader's compiler then drops that work, for all that fitted.
#ifdef VERTEX_SHADER
#define VARYING out
#define PASS(value, slot) slot = value
#else
#define VARYING in
#define PASS(value, slot) value = slot
#endif
#ifndef COMPUTE_SHADER
VARYING vec2 list_place; // across the strip, from 0 to 1, and down it, in rows
#endif
{{varyings}}
State water_state() {
{{load}}
    State state = water_prepare();
{{pass}}
    return state;
}

#ifdef VERTEX_SHADER
// Half the viewport, which is twice the strip's size. A triangle that had to be clipped would become
// two, and llvmpipe shades the blocks along their seam twice.
void main() {
    water_state();
    vec2 corner = vec2(gl_VertexID == 1, gl_VertexID == 2) * 2.0;
    gl_Position = vec4(corner - 1.0, 0.0, 1.0);
    list_place = corner * vec2(1.0, strip_rows);
}
#else
uniform sampler2DArray list_texture;

// The list holds pairs of pixels side by side, each by its right one.
vec2 cell_in_list(vec2 place) {
    float row = (floor(place.y) + first_row) * row_size, page = floor(row);
    return unpack_pair(texture(list_texture, vec3(place.x, row - page, page))) + 0.5;
}

vec4 water_result(Water water) {
    return water_alone > 0.0 ? vec4(water.color, water.opacity * water.alpha) : water_over_art(water);
}

// The compiler does once all that the two have in common.
void shade_pair(State state, vec2 place, out vec4 left_result, out vec4 right_result) {
    vec2 cell = cell_in_list(place);
    Water left = water_at(cell - vec2(1.0, 0.0)), right = water_at(cell);
    right.pair = left.pair;
    left_result = water_result(water_shade(state, left));
    right_result = water_result(water_shade(state, right));
}

#ifdef COMPUTE_SHADER
// An invocation takes several rows, so that they share the work on the state.
layout(local_size_x = GROUP_COLUMNS) in;
layout(binding = 0, rgba8) writeonly uniform highp image2D left_target;
layout(binding = 1, rgba8) writeonly uniform highp image2D right_target;
uniform ivec2 strip_corner;

void main() {
    State state = water_state();
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, GROUP_ROWS);
    float across = (float(at.x) + 0.5) / float(int(gl_NumWorkGroups.x) * GROUP_COLUMNS);
    for (int end = min(at.y + GROUP_ROWS, int(strip_rows)); at.y < end; at.y++) {
        vec4 left, right;
        shade_pair(state, vec2(across, float(at.y)), left, right);
        imageStore(left_target, strip_corner + at, left);
        imageStore(right_target, strip_corner + at, right);
    }
}
#else
layout(location = 0) out vec4 results[2];

void main() {
    shade_pair(water_state(), list_place, results[0], results[1]);
}
#endif
#endif
