// The current, up to 1 each way.
vec2 current_at(Water water) {
#ifdef WRAPS
    // Only an even current repeats.
    water.cell = floor((tile_corner + 0.5 * tile_size) * density - window_corner) + 0.5;
#endif
    return signed_bytes(read_plane(flow_plane, water.cell).rg);
}
