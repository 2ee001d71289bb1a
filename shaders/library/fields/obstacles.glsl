// How the water lies to what stands in it or over it. All but `away` are from 0 to 1.
struct Obstacles {
    float away;   // the distance to the foot of a rock or a post, up to 8
    float shadow; // of a bridge or a dock
    float churn;  // where the current piles up before a thing, and in its wake
    float lee;    // the slack water behind it
};

Obstacles obstacles_at(Water water, vec2 offset) {
#if FIELD_obstacles
    vec4 bytes = read_plane(obstacle_plane, cell_at(water, offset));
#else
    vec4 bytes = vec4(0.0);
#endif
    return Obstacles(8.0 - 8.0 * bytes.r, bytes.g, bytes.b, bytes.a);
}
