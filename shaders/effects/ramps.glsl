/*{
  "description": "Keeps pixel art to short ramps through the map's own water colours. Smooth art is left smooth.",
  "off_with_plugins": true,
  "stages": {"paint": 98},
  "state": {"middle": "vec3", "down": "vec2", "up": "vec2", "dark": "vec4", "light": "vec4"},
  "parameters": {
    "step": {"type": "number", "default": 0.06, "range": [0.01, 0.25],
             "description": "About how much brighter each shade is than the last."},
    "hue_step": {"type": "number", "default": 0.07, "range": [0.01, 0.5],
                 "description": "How far apart the ramps of other hues are, which reflections use."}
  }
}*/

// The water's ramp runs from black through its dark, middle and light colours to white. A colour is
// its brightness and its red and blue, which between them decide its green.
const vec3 RAMPS_LUMA = vec3(0.3, 0.59, 0.11);
// A hue this near the ramp is dropped, since rounding it would stain the water.
const float RAMPS_FAINT = 0.13;

// The map's own shade, unless it has none or is tinted.
vec3 ramps_shade(vec3 own, vec3 usual, bool tinted) {
    return tinted || abs(dot(own - own_shades[1], RAMPS_LUMA)) < 0.02 ? usual : own;
}

// How much brighter or darker a shade is, and a step that lands on it.
vec2 ramps_steps(vec3 middle, vec3 shade) {
    float gap = max(abs(dot(shade - middle, RAMPS_LUMA)), 0.001);
    float stride = max(gap / max(floor(gap / ramps_step + 0.5), 1.0), 0.5 * ramps_step);
    return vec2(gap, stride);
}

// How red and blue change with brightness, up to the shade and then on to black or white.
vec4 ramps_slopes(vec3 middle, vec3 shade, vec3 end) {
    return vec4((shade - middle).rb / max(abs(dot(shade - middle, RAMPS_LUMA)), 0.001),
                (end - shade).rb / max(abs(dot(end - shade, RAMPS_LUMA)), 0.001));
}

void ramps_prepare(inout State state) {
    bool tinted = distance(state.base_color, own_color) > 0.002;
    vec3 middle = tinted ? state.base_color : own_shades[1];
    vec3 dark = ramps_shade(own_shades[0], darken(middle, 0.4), tinted);
    vec3 light = ramps_shade(own_shades[2], lighten(middle, 0.6), tinted);
    state.ramps_middle = vec3(middle.rb, dot(middle, RAMPS_LUMA));
    state.ramps_down = ramps_steps(middle, dark);
    state.ramps_up = ramps_steps(middle, light);
    state.ramps_dark = ramps_slopes(middle, dark, vec3(0.0));
    state.ramps_light = ramps_slopes(middle, light, vec3(1.0));
}

void ramps_paint(State state, inout Water water) {
    float brighter = dot(water.color, RAMPS_LUMA) - state.ramps_middle.z;
    vec2 steps = brighter > 0.0 ? state.ramps_up : state.ramps_down;
    vec4 slopes = brighter > 0.0 ? state.ramps_light : state.ramps_dark;
    float away = floor(abs(brighter) / steps.y + 0.5) * steps.y;
    float brightness = state.ramps_middle.z + (brighter > 0.0 ? away : -away);
    vec2 ramp = state.ramps_middle.xy + slopes.xy * min(away, steps.x) + slopes.zw * max(away - steps.x, 0.0);
    vec2 hue = water.color.rb - ramp;
    if (dot(hue, hue) > RAMPS_FAINT * RAMPS_FAINT)
        ramp += floor(hue * (1.0 / ramps_hue_step) + 0.5) * ramps_hue_step;
    bool ramped = ART_PIXEL > 0.0;
#ifdef WITH_falls
    // A fall is the artist's own colours, which rounding to the water's would speckle.
    ramped = ramped && state.falls_bare == 0.0;
#endif
    if (ramped)
        water.color = vec3(ramp.x, (brightness - dot(ramp, RAMPS_LUMA.rb)) * (1.0 / RAMPS_LUMA.g), ramp.y);
}
