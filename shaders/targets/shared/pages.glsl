// The planes are cut into pages, which are the layers of one texture. The index says where each block
// of 16 by 16 pixels is: for a block that moves, in each frame of the loop.
uniform sampler2DArray water_pages;
uniform sampler2D water_index;
uniform vec2 water_blocks; // across and down a plane
uniform float water_frame;

int water_entry(int at) {
    ivec3 bytes = ivec3(texelFetch(water_index, ivec2(at & 2047, at >> 11), 0).rgb * 255.0 + 0.5);
    return bytes.r + bytes.g * 256 + bytes.b * 65536;
}

vec4 water_read(int plane, vec2 cell) {
    const int MOVING = 8388608;
    ivec2 pixel = ivec2(cell);
    ivec2 blocks = ivec2(water_blocks);
    int entry = water_entry((plane * blocks.y + (pixel.y >> 4)) * blocks.x + (pixel.x >> 4));
    if (entry >= MOVING) {
        entry = water_entry(entry - MOVING + int(water_frame));
    }
    ivec2 corner = ivec2(entry & 63, (entry >> 6) & 63) * 16;
    return texelFetch(water_pages, ivec3(corner + ivec2(pixel.x & 15, pixel.y & 15), entry >> 12), 0);
}
