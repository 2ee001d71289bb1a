// The bounds of one separate pool. The top is its waterline.
struct Pool {
    vec2 corner;
    vec2 size;
};

Pool pool_at(Water water) {
    vec2 across = unpack_pair(read_plane(pool_across_plane, water.cell));
    vec2 down = unpack_pair(read_plane(pool_down_plane, water.cell));
    return Pool(vec2(across.x, down.x) * cell_size, max(vec2(across.y, down.y), 1.0) * cell_size);
}
