#include "render/prepare/light.h"

#include "render/paint/blend.h"
#include "render/prepare/as_glsl.h"

static vec4 light_ambient(int hour);
static vec4 light_shadow(int hour);
static float light_channel(vec4 parts, vec4 mixes);
static vec4 light_grade(int hour, vec4 own, vec4 lamps);

#include "shaders/library/fields/light.glsl"

static vec4 as_vector(pixel color) {
    const float unit = 1.0F / 255;
    return vec4((float)channel_of(color, 0) * unit, (float)channel_of(color, 1) * unit,
                (float)channel_of(color, 2) * unit, 1);
}

static int as_byte(float value) {
    return (int)(value * 255 + 0.5F);
}

void light_apply(const struct prepared_scene *prepared, const struct canvas *canvas,
                 struct rect area) {
    const struct light *light = &prepared->scene->light;
    const pixel *glows = prepared->planes[PLANE_LAMPS];
    if (light->time == LIGHT_DAY && !glows)
        return;
    rect_each (x, y, area) {
        pixel *color = &canvas->over[rect_index(canvas->rect, x, y)];
        if (!alpha_of(*color))
            continue;
        pixel lamps = glows ? glows[rect_index(prepared->window, x, y)] : 0;
        vec4 lit = light_grade((int)light->time, as_vector(*color), as_vector(lamps));
        *color = rgba(as_byte(lit.x), as_byte(lit.y), as_byte(lit.z), alpha_of(*color));
    }
}
