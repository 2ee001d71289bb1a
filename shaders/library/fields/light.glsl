// The grade of the scene's light. C includes this file too and grades the land with it, so it keeps
// to what both languages share.

// What white looks like by day, at dusk or at night, and then how far colours fade to grey.
vec4 light_ambient(int hour) {
    return hour == 2 ? vec4(0.34, 0.43, 0.72, 0.42)
         : hour == 1 ? vec4(0.98, 0.71, 0.66, 0.16)
                     : vec4(1.0, 1.0, 1.0, 0.0);
}

// What black looks like, and then how much lamps stand out.
vec4 light_shadow(int hour) {
    return hour == 2 ? vec4(0.015, 0.02, 0.07, 1.0)
         : hour == 1 ? vec4(0.08, 0.02, 0.13, 0.5)
                     : vec4(0.0, 0.0, 0.0, 0.0);
}

// `parts` is one channel of the colour, of white, of black and of the lamps. `mixes` is the colour's
// grey, its fade, what the lamps leave of the sky's light, and their gain.
float light_channel(vec4 parts, vec4 mixes) {
    float dim = parts.z + (parts.x + (mixes.x - parts.x) * mixes.y) * (parts.y - parts.z);
    return min(dim * mixes.z + parts.w * (0.7 * parts.x + 0.3 * mixes.x + 0.07) * mixes.w, 1.0);
}

// A colour at that hour, in the light of lamps.
vec4 light_grade(int hour, vec4 own, vec4 lamps) {
    vec4 white = light_ambient(hour);
    vec4 black = light_shadow(hour);
    float glow = max(lamps.x, max(lamps.y, lamps.z));
    vec4 mixes = vec4(0.3 * own.x + 0.59 * own.y + 0.11 * own.z, white.w, 1.0 - 0.6 * black.w * glow,
                      0.22 + 0.9 * black.w);
    return vec4(light_channel(vec4(own.x, white.x, black.x, lamps.x), mixes),
                light_channel(vec4(own.y, white.y, black.y, lamps.y), mixes),
                light_channel(vec4(own.z, white.z, black.z, lamps.z), mixes), own.w);
}
