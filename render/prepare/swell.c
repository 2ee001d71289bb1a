/* Compiles the shader's own swell as C. */
#include "render/prepare/swell.h"

#include "render/prepare/as_glsl.h"

static float sine(float turns);
static float waves_tiled(float frequency, float size);
static vec4 waves_swell(float height, float wavelength, float period, float angle, vec2 loop,
                        vec2 tile);
static float waves_rise(vec4 swell, vec2 at);
static vec2 travel_in(float wavelength, float speed, vec2 loop);
static vec4 waterline_waves(float wavelength, float speed, vec2 loop);
static float waterline_dip(vec4 waves, float x);

#include "shaders/library/swell.glsl"

double swell_rise(const struct settings *water, const struct output *output, struct point at,
                  struct clock clock) {
    float height = settings_number(water, WAVES_HEIGHT);
    if (height == 0)
        return 0;
    struct rect tile = output->tileable ? output->region : (struct rect){0};
    vec4 swell = waves_swell(
        height, settings_number(water, WAVES_LENGTH), settings_number(water, WAVES_PERIOD),
        settings_number(water, WAVES_DIRECTION), (vec2){(float)clock.time, (float)clock.period},
        (vec2){(float)tile.width, (float)tile.height});
    return waves_rise(swell, (vec2){(float)at.x, (float)at.y});
}

double swell_dip(const struct settings *water, double x, struct clock clock) {
    float height = settings_number(water, WATERLINE_HEIGHT);
    if (height == 0)
        return 0;
    vec4 waves = waterline_waves(settings_number(water, WATERLINE_LENGTH),
                                 settings_number(water, WATERLINE_SPEED),
                                 (vec2){(float)clock.time, (float)clock.period});
    return height * waterline_dip(waves, (float)x);
}
