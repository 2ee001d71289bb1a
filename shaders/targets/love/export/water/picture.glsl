#pragma language glsl3
// Draws one plane as it is.
precision highp float;
precision highp int;

{{pages}}
uniform int plane;

vec4 effect(vec4 tint, Image unused, vec2 at, vec2 on_screen) {
    return gammaCorrectColor(water_read(plane, at)) * tint;
}
