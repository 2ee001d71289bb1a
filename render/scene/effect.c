#include "render/scene/effect.h"

#include <string.h>

const char *const stage_names[STAGE_COUNT] = {"warp", "raise", "paint"};

const char *const field_names[FIELD_COUNT] = {"reflections", "flow", "ripples", "pools", "scenery"};

double settings_number(const struct settings *settings, const char *effect, const char *parameter) {
    vector_each (setting, settings) {
        if (strcmp(setting->effect->name, effect) != 0)
            continue;
        for (size_t i = 0; i < setting->effect->parameters.count; i++)
            if (strcmp(setting->effect->parameters.items[i].name, parameter) == 0) {
                setting->values[i].consulted = true;
                return setting->values[i].numbers[0];
            }
    }
    return 0;
}

unsigned settings_fields(const struct settings *settings) {
    unsigned fields = 0;
    vector_each (setting, settings)
        fields |= setting->effect->fields;
    return fields;
}
