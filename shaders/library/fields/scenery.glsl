// The map and its sprites some way off, with no water shaded. Nothing is above the map.
vec4 scenery_at(Water water, vec2 offset) {
    vec4 color = read_plane(scenery_plane, cell_at(water, offset));
    return water.position.y + offset.y < 0.0 ? vec4(0.0) : color;
}
