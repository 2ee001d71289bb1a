#include "render/scene/effect.h"

const char *const stage_names[STAGE_COUNT] = {"warp", "raise", "paint"};

unsigned settings_fields(const struct settings *settings) {
    unsigned fields = 0;
    vector_each (setting, settings)
        fields |= setting->effect->fields;
    return fields;
}
