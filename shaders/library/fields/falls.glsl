// The nearest waterfall. Distances stop at 64.
struct Fall {
    bool falling; // this very pixel
    float lip;    // the distance to its top
    float foot;   // the distance to its bottom; on the water, circles are flattened by the view
    float period; // after which its art repeats downward; 1 if the art is animated already
    float churn;  // a height for the foam at its foot, which suits its width
};

Fall fall_at(Water water) {
#if FIELD_falls
    vec4 bytes = floor(read_plane(fall_plane, water.cell) * 255.0 + 0.5);
#else
    vec4 bytes = vec4(0.0);
#endif
    return Fall(bytes.b > 0.0, 63.75 - bytes.r * 0.25, 63.75 - bytes.g * 0.25, max(bytes.b, 1.0), max(bytes.a, 1.0));
}
