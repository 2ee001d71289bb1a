// The target is a list of pixels. The site plane says where on the map each one is.
uniform sampler2DArray site_plane;
out vec4 result;

Water begin_pixel() {
    int row = int(gl_FragCoord.y) + int(first_row);
    ivec3 slot = ivec3(int(gl_FragCoord.x) & int(last_column), row & PAGE_MASK, row >> PAGE_BITS);
    vec2 site = unpack_pair(texelFetch(site_plane, slot, 0));
    ivec2 cell = ivec2(site);
    vec2 position = (site + window_corner + 0.5) * cell_size;
    vec4 art = read_plane(art_plane, cell);
    return Water(cell, position, position, vec2(0.0), art.a * SHORE_REACH, 0.0, vec2(0.0),
                 vec2(0.0), art.rgb, own_color, vec4(0.0), art.rgb, 1.0, 1.0);
}

void finish_pixel(Water water) {
    result = water_alone > 0.0 ? vec4(water.color, water.opacity)
                               : vec4(mix(water.art, water.color, water.opacity), 1.0);
    result.a *= water.alpha;
}
