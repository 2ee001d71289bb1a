// What is mirrored in the water some way off.
vec4 reflection_at(Water water, vec2 offset) {
#if FIELD_reflections
    return read_plane(reflection_plane, cell_at(water, offset));
#else
    return vec4(0.0);
#endif
}
