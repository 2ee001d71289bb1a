// C includes this file too, so that sprites float on the very wave that is drawn. So it keeps to
// what both languages share.

// The sine of a number of turns: quicker than sin, and the same on every renderer.
float sine(float turns) {
    float halves = fract(turns) * 2.0;
    float hump = fract(halves) * (1.0 - fract(halves));
    return hump * (3.1 + 3.6 * hump) * (halves < 1.0 ? 1.0 : -1.0);
}

// Cycles a pixel, adjusted so that whole ones fit a tile. A size of 0 is no tile.
float waves_tiled(float frequency, float size) {
    return size > 0.0 ? floor(frequency * size + 0.5) / size : frequency;
}

// A swell at one moment: its cycles a pixel along x and y, its phase and its height.
// `loop` is the time and the loop's length.
vec4 waves_swell(float height, float wavelength, float period, float angle, vec2 loop, vec2 tile) {
    float cycles = max(1.0, floor(loop.y / period + 0.5));
    float fit = loop.y / cycles / period;
    return vec4(waves_tiled(cos(radians(angle)) / (wavelength * fit), tile.x),
                waves_tiled(sin(radians(angle)) / (wavelength * fit), tile.y),
                fract(cycles * (loop.x / loop.y)), height * min(fit, 1.0));
}

// How far it lifts the surface.
float waves_rise(vec4 swell, vec2 at) {
    return sine(at.x * swell.x + at.y * swell.y - swell.z) * swell.w;
}

// As `travel`. The wavelength gives way so that the speed is exact, unless the waves would be too
// fine to see.
vec2 travel_in(float wavelength, float speed, vec2 loop) {
    if (speed == 0.0)
        return vec2(1.0 / wavelength, 0.0);
    float cycles = max(1.0, floor(loop.y / (wavelength / max(speed, -speed)) + 0.5));
    float fitted = max(max(speed, -speed) * loop.y / cycles, min(wavelength, 3.0));
    return vec2(1.0 / fitted, sign(speed) * fract(cycles * (loop.x / loop.y)));
}

// The two waves of a waterline. They have one speed, and lengths that do not repeat together.
vec4 waterline_waves(float wavelength, float speed, vec2 loop) {
    vec2 first = travel_in(wavelength, speed, loop);
    vec2 second = travel_in(0.43 / first.x, speed, loop);
    return vec4(first.x, first.y, second.x, second.y);
}

// How far they lower it, from 0 to 1.
float waterline_dip(vec4 waves, float x) {
    float share = 0.75 + 0.25 * sine(x * 0.0071);
    return 0.5 - 0.5 * (share * sine(x * waves.x - waves.y) +
                        (1.0 - share) * sine(x * waves.z - waves.w));
}
