// The pictures that effects can read. All but the art need their field named in the header.
// Its macro is then defined: as 0 if the field is known to be empty.
uniform sampler2DArray art_plane, reflection_plane, ripple_plane, scenery_plane, flow_plane;
uniform sampler2DArray pool_across_plane, pool_down_plane;

const float PAGE_SIZE = 1024.0;
const float SHORE_REACH = 255.0 / 4.0;

// Planes hold bytes whatever they mean, since llvmpipe reads no other format without a call. It
// also looks up a mipmap level lane by lane for texelFetch, but not for an unfiltered texture().
vec4 read_plane(sampler2DArray plane, vec2 cell) {
    vec2 page = floor(cell * (1.0 / PAGE_SIZE));
    return texture(plane, vec3(cell * texel_size, page.y * page_columns + page.x));
}

// Two numbers of two bytes each.
vec2 unpack_pair(vec4 bytes) {
    return floor(bytes.rb * 255.0 + bytes.ga * 65280.0 + 0.5);
}

// From -1 to 1, and exactly 0 at 128.
vec2 signed_bytes(vec2 bytes) {
    return floor(bytes * 255.0 - 127.5) * (1.0 / 127.0);
}

vec2 cell_at(Water water, vec2 offset) {
#ifdef TILEABLE
    offset -= tile_size * floor((water.position + offset - tile_corner) / tile_size);
#endif
    return clamp(water.cell + floor(offset * density + 0.5), vec2(0.5), last_cell);
}

// The map's art some way off. Alpha is the distance to the shore over SHORE_REACH: 0 on land.
vec4 art_at(Water water, vec2 offset) {
    return read_plane(art_plane, cell_at(water, offset));
}

#ifdef FIELD_reflections
// What is mirrored in the water some way off.
vec4 reflection_at(Water water, vec2 offset) {
#if FIELD_reflections
    return read_plane(reflection_plane, cell_at(water, offset));
#else
    return vec4(0.0);
#endif
}
#endif

#ifdef FIELD_scenery
// The map and its sprites some way off, with no water shaded. Nothing is above the map.
vec4 scenery_at(Water water, vec2 offset) {
    vec4 color = read_plane(scenery_plane, cell_at(water, offset));
    return water.position.y + offset.y < 0.0 ? vec4(0.0) : color;
}
#endif

#ifdef FIELD_flow
// The current, up to 1 each way.
vec2 current_at(Water water) {
#ifdef TILEABLE
    // Only an even current repeats.
    water.cell = floor((tile_corner + 0.5 * tile_size) * density - window_corner) + 0.5;
#endif
    return signed_bytes(read_plane(flow_plane, water.cell).rg);
}
#endif

struct Ripples {
    float rain;    // a height, from -1 to 1
    float sprites; // the same, of their rings and wakes
    float contact; // the distance to where a sprite meets the water, up to 32
};

#ifdef FIELD_ripples
Ripples ripples_at(Water water) {
#if FIELD_ripples
    vec4 bytes = read_plane(ripple_plane, water.cell);
    vec2 heights = signed_bytes(bytes.rg);
    return Ripples(heights.x, heights.y, floor(bytes.b * 255.0 + 0.5) * 0.125);
#else
    return Ripples(0.0, 0.0, 31.875);
#endif
}
#endif

// The bounds of one separate pool. The top is its waterline.
struct Pool {
    vec2 corner;
    vec2 size;
};

#ifdef FIELD_pools
Pool pool_at(Water water) {
    vec2 across = unpack_pair(read_plane(pool_across_plane, water.cell));
    vec2 down = unpack_pair(read_plane(pool_down_plane, water.cell));
    return Pool(vec2(across.x, down.x) * cell_size, max(vec2(across.y, down.y), 1.0) * cell_size);
}
#endif
