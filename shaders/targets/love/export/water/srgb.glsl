// Turns linear colours with premultiplied alpha into plain sRGB.
vec4 effect(vec4 tint, Image linear, vec2 at, vec2 on_screen) {
    vec4 color = Texel(linear, at);
    return vec4(unGammaCorrectColor(color.rgb / max(color.a, 0.001)), color.a);
}
