#version 300 es
// Draws one plane as it is.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;

{{pages}}
uniform float picture_plane;
in vec2 water_place;
out vec4 water_output;

void main() {
    vec4 color = water_read(int(picture_plane), water_place);
    water_output = vec4(color.rgb * color.a, color.a);
}
