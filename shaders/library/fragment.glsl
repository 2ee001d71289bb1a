// The target is a list of pixels. The site plane says where on the map each one is.
uniform sampler2DArray site_plane;
in vec2 slot; // across the strip, from 0 to 1, and down it, in rows
out vec4 result;

Water begin_pixel() {
    float row = (floor(slot.y) + first_row) * row_size, page = floor(row);
    vec2 cell = unpack_pair(texture(site_plane, vec3(slot.x, row - page, page))) + 0.5;
    vec2 position = (cell + window_corner) * cell_size;
    vec4 art = read_plane(art_plane, cell);
    return Water(cell, position, position, vec2(0.0), art.a * SHORE_REACH, 0.0, vec2(0.0),
                 vec2(0.0), art.rgb, vec4(0.0), art.rgb, 1.0, 1.0);
}

void finish_pixel(Water water) {
    result = water_alone > 0.0 ? vec4(water.color, water.opacity)
                               : vec4(mix(water.art, water.color, water.opacity), 1.0);
    result.a *= water.alpha;
}
