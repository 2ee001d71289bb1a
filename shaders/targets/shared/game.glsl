// The game's own sprites, upside down and upright, with premultiplied alpha.
uniform sampler2D water_reflected;
uniform sampler2D water_upright;
// Their corner in the planes, and their pixels to one of the planes': 0 when there are none.
uniform vec3 water_sprites;

vec4 water_under_sprites(sampler2D sprites, vec4 color, vec2 cell) {
    vec2 at = (cell - water_sprites.xy) * water_sprites.z;
    if (min(at.x, at.y) <= 0.0 || any(greaterThanEqual(at, vec2(textureSize(sprites, 0))))) {
        return color;
    }
    vec4 sprite = texelFetch(sprites, ivec2(at), 0);
    vec4 both = sprite + vec4(color.rgb * color.a, color.a) * (1.0 - sprite.a);
    return sprite.a > 0.0 ? vec4(both.rgb / both.a, both.a) : color;
}

vec4 read_plane(int plane, vec2 cell) {
    vec4 color = water_read(plane, cell);
#ifdef FIELD_reflections
    if (plane == reflection_plane) {
        color = water_under_sprites(water_reflected, color, cell);
    }
#endif
#ifdef FIELD_scenery
    if (plane == scenery_plane) {
        color = water_under_sprites(water_upright, color, cell);
    }
#endif
    return color;
}

// Two vectors for each ring or piece of wake: the ends of a line; and its kind, its radius and the
// age at each end.
uniform vec4 water_ripples[128];
uniform float water_ripple_count;

vec4 ripples_vector(int index) {
    return water_ripples[index];
}

ivec2 ripples_range(vec2 cell) {
    return ivec2(0, int(water_ripple_count));
}
