#pragma language glsl3
// One body of water, written by tarn. level.lua holds the tuned value of each uniform.
precision highp float;
precision highp int;
#undef number
{{uniforms}}
{{water}}

// `at` is in the planes' pixels.
vec4 effect(vec4 tint, Image unused, vec2 at, vec2 on_screen) {
    if (!water_shows(at))
        discard;
    return gammaCorrectColor(water_color(at)) * tint;
}
