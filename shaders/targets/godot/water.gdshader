// One body of water, written by tarn. Each level's scene holds the tuned value of each uniform.
// A colour with a negative alpha is chosen from the map's own.
shader_type canvas_item;
{{uniforms}}
group_uniforms runtime;
{{water}}

// UV is in the planes' pixels.
void fragment() {
    if (!water_shows(UV)) {
        discard;
    }
    COLOR *= water_color(UV);
}
