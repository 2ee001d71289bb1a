// Light and shade as a pixel artist mixes them: highlights lean to aqua and shadows to indigo.

vec3 room_to_lighten(vec3 color) {
    return (1.0 - color) * (vec3(0.16, 0.52, 0.5) + color);
}

vec3 room_to_darken(vec3 color) {
    return color * vec3(1.0, 0.86, 0.56);
}

vec3 lighten(vec3 color, float amount) {
    return color + amount * room_to_lighten(color);
}

vec3 darken(vec3 color, float amount) {
    return color * (1.0 - room_to_darken(vec3(amount)));
}

// The water's colour, lightened and then mixed with white: for foam, crests and glints.
vec3 pale_water(vec3 base, float lightness, float whiteness) {
    return mix(lighten(base, lightness), vec3(1.0), whiteness);
}

// Lighter for a positive amount, darker for a negative one.
vec3 shade(vec3 color, float amount) {
    return color + amount * (amount > 0.0 ? room_to_lighten(color) : room_to_darken(color));
}

// Rounds to a number of steps to the unit. With 0 steps it stays smooth. Round values often fall
// exactly between two steps, and would then go up or down with the compiler.
float in_steps(float value, float steps) {
    steps = steps > 0.0 ? steps : 4096.0;
    return floor(value * steps + 0.5003) * (1.0 / steps);
}

// A colour parameter, or `automatic` where that is "auto".
vec4 color_or(vec4 given, vec3 automatic) {
    return given.a < 0.0 ? vec4(automatic, 1.0) : given;
}

vec3 lay_on(vec3 color, vec4 paint, float amount) {
    return mix(color, paint.rgb, paint.a * amount);
}

// A ripple as an artist would ink it: a pale crest between faint troughs.
vec3 ink_ripple(vec3 base, vec3 color, float height, float strength) {
    float crest = 0.45 * step(0.16, height) + 0.55 * step(0.5, height);
    color = darken(color, 0.12 * strength * step(height, -0.15));
    return mix(color, pale_water(base, 0.7, 0.3), crest * strength);
}

// How art differs from the water's own colour. Under a tint, the water's tones keep only their
// light and shade. `hue` is the state's tint_hue.
vec3 detail_of(vec3 art, vec4 hue) {
    vec3 detail = art - own_color;
    float watery = clamp(3.0 + 3.0 * dot(detail, hue.rgb), 0.0, 1.0);
    return mix(detail, vec3(dot(detail, vec3(0.3, 0.55, 0.15))), watery * hue.a);
}

// A thing as a liquid mirrors it. Blue mixed with orange or green would be grey, so the less blue a
// tint is, the more the thing keeps only its light and shade. `tinted` is from 0 to 1.
vec4 mirrored_in(vec3 base, float tinted, vec4 thing) {
    float light = dot(thing.rgb - base, vec3(0.3, 0.55, 0.15));
    float amount = tinted * clamp(3.0 * (max(base.r, base.g) - base.b), 0.0, 0.9);
    return vec4(mix(thing.rgb, shade(base, clamp(1.6 * light, -0.9, 1.0)), amount), thing.a);
}

// What glows, from dull at -1 to almost white at 1: orange goes to dark red and to yellow.
vec3 heated(vec3 base, float heat) {
    vec3 dull = base * (1.0 + 0.52 * heat) * mix(vec3(1.0), 0.3 + 0.7 * base, min(-1.6 * heat, 1.0));
    return heat < 0.0 ? dull : min(base * (1.0 + 1.7 * heat + 0.4 * heat * (1.0 - heat)) + vec3(0.0, 0.0, 0.3) * heat * heat, 1.0);
}

// Lays a colour on a pixel that may itself be transparent.
void cover_with(inout Water water, vec3 color, float amount) {
    water.alpha = mix(water.alpha, 1.0, amount);
    water.color = mix(water.color, color, amount / max(water.alpha, 0.001));
}

// How pale a bubble is at an offset from its middle: a dot, or a ring that is lit from the top left.
float bubble(vec2 offset, float radius) {
    float away = length(offset);
    // Some radii would give a square of pixels.
    radius = radius < 1.8 ? min(radius, 1.2) : max(radius, 2.3);
    float rim = offset.x + offset.y < -0.5 * radius ? 0.9 : 0.5;
    return away > radius ? 0.0 : radius < 1.0 ? 0.6 : away > radius - 1.0 ? rim : 0.12;
}
