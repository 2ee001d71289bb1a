#include "render/scene/effect.h"

#include <string.h>

const char *const stage_names[STAGE_COUNT] = {"warp", "raise", "paint"};

const char *const field_names[FIELD_COUNT] = {"reflections", "flow",  "ripples", "pools",
                                              "scenery",     "falls", "light",   "obstacles"};

static const struct {
    const char *effect, *parameter;
    int channel; /* of a colour */
} known_parameters[KNOWN_PARAMETER_COUNT] = {
    [CONTACT_WIDTH] = {"contact", "width"},
    [RIPPLES_WAKE_LENGTH] = {"ripples", "wake_length"},
    [GLOW_RED] = {"glow", "color", 0},
    [GLOW_GREEN] = {"glow", "color", 1},
    [GLOW_BLUE] = {"glow", "color", 2},
    [GLOW_ALPHA] = {"glow", "color", 3},
    [GLOW_REACH] = {"glow", "reach"},
    [GLOW_STRENGTH] = {"glow", "strength"},
    [TINT_ALPHA] = {"tint", "color", 3},
    [TINT_RIM] = {"tint", "rim"},
    [PERSPECTIVE_AMOUNT] = {"perspective", "amount"},
    [DISPLACE_AMPLITUDE] = {"displace", "amplitude"},
    [REFLECTION_DISTORTION] = {"reflection", "distortion"},
    [REFRACTION_SPRITES] = {"refraction", "sprites"},
    [SKY_BACKDROP] = {"sky", "backdrop"},
    [SPLASH_STRENGTH] = {"splash", "strength"},
    [WATERLINE_HEIGHT] = {"waterline", "height"},
    [WATERLINE_LENGTH] = {"waterline", "length"},
    [WATERLINE_SPEED] = {"waterline", "speed"},
    [WAVES_DIRECTION] = {"waves", "direction"},
    [WAVES_HEIGHT] = {"waves", "height"},
    [WAVES_LENGTH] = {"waves", "length"},
    [WAVES_PERIOD] = {"waves", "period"},
};

static struct value *find_value(const struct settings *settings, enum known_parameter known) {
    vector_each (setting, settings) {
        const char *name = setting->effect->name, *wanted = known_parameters[known].effect;
        if (*name != *wanted || strcmp(name, wanted) != 0)
            continue;
        for (size_t i = 0; i < setting->effect->parameters.count; i++)
            if (strcmp(setting->effect->parameters.items[i].name,
                       known_parameters[known].parameter) == 0)
                return &setting->values[i];
    }
    return NULL;
}

float settings_number(const struct settings *settings, enum known_parameter known) {
    struct value *value = find_value(settings, known);
    if (!value)
        return 0;
    /* Many threads read at once, and a write would cost each its cache line. */
    const unsigned bit = 1U << known_parameters[known].channel;
    if (!(__atomic_load_n(&value->consulted, __ATOMIC_RELAXED) & bit))
        __atomic_fetch_or(&value->consulted, bit, __ATOMIC_RELAXED);
    return value->numbers[known_parameters[known].channel];
}

bool settings_have(const struct settings *settings, enum known_parameter known) {
    return find_value(settings, known) != NULL;
}

bool settings_have_plugin(const struct settings *settings) {
    vector_each (setting, settings)
        if (setting->effect->is_plugin)
            return true;
    return false;
}

unsigned settings_fields(const struct settings *settings) {
    unsigned fields = 0;
    vector_each (setting, settings)
        fields |= setting->effect->fields;
    return fields;
}
