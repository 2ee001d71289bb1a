// Draws one plane as it is.
shader_type canvas_item;

{{pages}}
uniform int plane;

void fragment() {
    COLOR *= water_read(plane, UV);
}
