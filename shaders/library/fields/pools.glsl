// The bounds of one separate pool. The top is its waterline.
struct Pool {
    vec2 corner;
    vec2 size;
    bool falls; // a waterfall is no pool: it has no waterline, and the bounds are the map's
};

Pool pool_at(Water water) {
#ifdef WITH_dashes
    // With one pool, a pair shares its perspective and so its patterns. Land has no pool.
    if (ART_PIXEL > 0.0) {
        bool left_has_one = unpack_pair(read_plane(pool_across_plane, pair_cell(water, 0.0))).y > 0.5;
        water.cell = pair_cell(water, left_has_one ? 0.0 : 1.0);
    }
#endif
    vec2 across = unpack_pair(read_plane(pool_across_plane, water.cell));
    vec2 down = unpack_pair(read_plane(pool_down_plane, water.cell));
    bool falls = across.y < 0.5;
    return Pool(vec2(across.x, down.x) * cell_size, falls ? map_size : vec2(across.y, down.y) * cell_size, falls);
}

// The row of the map that the pool mirrors here. Perspective squashes a reflection only so far.
float pool_mirrored_y(Water water) {
    float top = pool_at(water).corner.y;
    return top - min(water.plane.y - top, 1.6 * (water.position.y - top));
}
