// Whether this water shows at a place in the planes.
bool water_shows(vec2 at) {
    return int(water_read(0, at).r * 255.0 + 0.5) == WATER_BODY;
}

// Its colour there. It is the same all over a pixel of the planes, however far the camera zooms in.
vec4 water_color(vec2 at) {
    return water_over_art(water_shade(water_prepare(), water_at(floor(at) + 0.5)));
}
