#include "api/scene/parts.h"

struct light light_read(const struct cursor *json) {
    struct light light = {0};
    if (!json_is_object(json->value))
        return light;
    light.time = cursor_choice(json, "time");
    struct cursor lamps = cursor_key(json, "lamps");
    cursor_each (lamp, &lamps)
        vector_push(json->document->scope, &light.lamps,
                    {{cursor_number(&lamp, "x"), cursor_number(&lamp, "y")},
                     cursor_number(&lamp, "radius"),
                     cursor_color(&lamp, "color")});
    return light;
}
