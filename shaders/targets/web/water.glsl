#version 300 es
// One body of water, written by tarn. level.json holds the tuned value of each uniform.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
{{uniforms}}
{{water}}

in vec2 water_place; // in the planes' pixels
out vec4 water_output;

void main() {
    if (!water_shows(water_place))
        discard;
    vec4 color = clamp(water_color(water_place), 0.0, 1.0);
    water_output = vec4(color.rgb * color.a, color.a);
}
