// Reading the planes: pictures of the map with four bytes to a pixel, whatever those mean.

const float SHORE_REACH = 255.0 / 4.0;

// Two numbers of two bytes each.
vec2 unpack_pair(vec4 bytes) {
    return floor(bytes.rb * 255.0 + bytes.ga * 65280.0 + 0.5);
}

// From -1 to 1, and exactly 0 at 128.
vec2 signed_bytes(vec2 bytes) {
    return floor(bytes * 255.0 - 127.5) * (1.0 / 127.0);
}

vec2 cell_at(Water water, vec2 offset) {
#ifdef WRAPS
    offset -= tile_size * floor((water.position + offset - tile_corner) / tile_size);
#endif
    return clamp(water.cell + floor(offset * density + 0.5), vec2(0.5), last_cell);
}

// The cell of the left pixel of the water's pair, for side 0, or of the right one, for 1.
vec2 pair_cell(Water water, float side) {
    float x = 2.0 * floor(0.5 * density * water.pair.x) - window_corner.x + 0.5 + side;
    return vec2(clamp(x, 0.5, last_cell.x), water.cell.y);
}

// The map's art some way off. Alpha is the distance to the shore over SHORE_REACH: 0 on land.
vec4 art_at(Water water, vec2 offset) {
    return read_plane(art_plane, cell_at(water, offset));
}

// The water in the middle of a pixel of the planes, before any effect.
Water water_at(vec2 cell) {
    vec2 position = (cell + window_corner) * cell_size;
    vec4 art = read_plane(art_plane, cell);
    float alpha = 1.0;
#ifdef AIR
    alpha = 0.0; // beside the water there is nothing, until an effect draws it
#endif
    return Water(cell, position, position, position, vec2(0.0), art.a * SHORE_REACH, 0.0, vec2(0.0), vec2(0.0),
                 art.rgb, vec4(0.0), art.rgb, 1.0, alpha, Ripples(0.0, 0.0, 31.875));
}

// The finished pixel, with the art showing through.
vec4 water_over_art(Water water) {
    return vec4(mix(water.art, water.color, water.opacity), water.alpha);
}
