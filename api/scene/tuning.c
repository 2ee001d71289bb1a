#include "api/scene/tuning.h"

#include "api/scene/parts.h"

#include <stdlib.h>
#include <string.h>

/* One that can be changed without changing `json`. `true`, and no value, stand for {}. */
static json_t *own_copy(json_t *json) {
    return json_is_object(json) ? json_copy(json) : json_object();
}

static json_t *without_uniforms(json_t *parameters, const struct effect *effect) {
    json_t *rest = own_copy(parameters);
    vector_each (parameter, &effect->parameters)
        if (parameter_is_uniform(parameter))
            json_object_del(rest, parameter->name);
    return rest;
}

/* It has just the effects that are on, whether the scene or the style turned them on. */
static json_t *body_outline(const struct catalog *catalog, const struct cursor *root,
                            const struct cursor *body) {
    json_t *outline = own_copy(body->value);
    vector_each (effect, &catalog->compiled) {
        const struct cursor *owner = catalog_is_scene_wide(catalog, effect) ? root : body;
        struct cursor holder;
        json_object_del(outline, effect->name);
        if (body_setting(catalog, root, body, effect, &holder).value)
            json_object_set_new(
                outline, effect->name,
                without_uniforms(json_object_get(owner->value, effect->name), effect));
    }
    return outline;
}

const char *scene_outline(const struct catalog *catalog, const struct cursor *root) {
    struct scope *scope = root->document->scope;
    json_t *outline = json_owned(scope, own_copy(root->value)), *bodies = json_array();
    vector_each (effect, &catalog->compiled)
        if (catalog_is_scene_wide(catalog, effect))
            json_object_del(outline, effect->name);
    json_object_del(outline, "water");
    json_object_set_new(outline, "water", bodies);
    struct cursor water = cursor_key(root, "water");
    for (size_t i = 0; i < body_count(&water); i++) {
        struct cursor body = body_at(catalog, &water, i);
        json_array_append_new(bodies, body_outline(catalog, root, &body));
    }
    char *text = json_dumps(outline, JSON_COMPACT);
    if (!text)
        fail(scope, ERROR_INTERNAL, "jansson could not write JSON.");
    scope_defer(scope, free, text);
    /* The same paths mean other files in a scene that lies elsewhere. */
    return scope_format(scope, "%s%s", text, root->document->file ? root->document->file : "");
}

static bool retune_setting(const struct setting *setting, const struct cursor *json) {
    for (size_t i = 0; i < setting->effect->parameters.count; i++) {
        const struct parameter *parameter = &setting->effect->parameters.items[i];
        if (!parameter_is_uniform(parameter))
            continue;
        struct cursor key = cursor_key(json, parameter->name);
        struct value *old = &setting->values[i], new = value_read(parameter, &key);
        if (old->consulted && old->numbers[0] != new.numbers[0])
            return false;
        memcpy(old->numbers, new.numbers, sizeof old->numbers);
    }
    return true;
}

bool scene_retune(const struct scene *scene, const struct catalog *catalog,
                  const struct cursor *root) {
    struct cursor water = cursor_key(root, "water");
    for (size_t i = 0; i < scene->bodies.count; i++) {
        struct cursor body = body_at(catalog, &water, i);
        vector_each (setting, &scene->bodies.items[i].settings) {
            struct cursor holder,
                json = body_setting(catalog, root, &body, setting->effect, &holder);
            if (!retune_setting(setting, &json))
                return false;
        }
    }
    return true;
}
