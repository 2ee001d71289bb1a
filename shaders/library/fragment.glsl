// The target is a list of pixels. The site plane says where on the map each one is. A fragment shades
// two, one from each half of a row: they share what is steady, and wait for memory together.
uniform sampler2DArray site_plane;
in vec2 slot; // across the strip, from 0 to 1, and down it, in rows
layout(location = 0) out vec4 results[2];

// `side` is 0 or 1.
Water begin_pixel(float side) {
    float row = (floor(slot.y) + first_row) * row_size, page = floor(row);
    vec2 cell = unpack_pair(texture(site_plane, vec3(0.5 * (slot.x + side), row - page, page))) + 0.5;
    vec2 position = (cell + window_corner) * cell_size;
    vec4 art = read_plane(art_plane, cell);
    return Water(cell, position, position, vec2(0.0), art.a * SHORE_REACH, 0.0, vec2(0.0),
                 vec2(0.0), art.rgb, vec4(0.0), art.rgb, 1.0, 1.0);
}

vec4 finish_pixel(Water water) {
    return water_alone > 0.0 ? vec4(water.color, water.opacity * water.alpha)
                             : vec4(mix(water.art, water.color, water.opacity), water.alpha);
}
