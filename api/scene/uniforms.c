#include "api/scene/parts.h"
#include "api/scene/read.h"
#include "api/scene/sources.h"

#include <string.h>

/* One that can be changed without changing `json`. `true`, and no value, stand for {}. */
static json_t *shallow_copy(json_t *json) {
    return json_is_object(json) ? json_copy(json) : json_object();
}

static json_t *without_uniforms(json_t *parameters, const struct effect *effect) {
    json_t *rest = shallow_copy(parameters);
    vector_each (parameter, &effect->parameters)
        if (parameter_is_uniform(parameter))
            json_object_del(rest, parameter->name);
    return rest;
}

/* It has just the effects that are on, whether the scene or the style turned them on. */
static json_t *body_without_uniforms(const struct given_body *body) {
    json_t *stripped = shallow_copy(body->json.value);
    vector_each (effect, &body->catalog->compiled) {
        const struct cursor *owner = body_owner(body, effect);
        json_object_del(stripped, effect->key);
        if (body_setting(body, effect).value)
            json_object_set_new(
                stripped, effect->key,
                without_uniforms(json_object_get(owner->value, effect->key), effect));
    }
    return stripped;
}

const char *scene_reuse_key(const struct catalog *catalog, const struct cursor *root,
                            const struct scene *built) {
    struct scope *scope = root->document->scope;
    json_t *stripped = json_owned(scope, shallow_copy(root->value)), *bodies = json_array();
    struct given_bodies given = bodies_list(catalog, root, built);
    vector_each (effect, &catalog->compiled) /* with no body, the light still grades the land */
        if (given.count && catalog_is_scene_wide(catalog, effect))
            json_object_del(stripped, effect->key);
    json_object_del(stripped, "water");
    json_object_set_new(stripped, "water", bodies);
    vector_each (body, &given)
        json_array_append_new(bodies, body_without_uniforms(body));
    const char *text = json_text(scope, stripped, JSON_COMPACT);
    /* The same paths mean other files in a scene that lies elsewhere. */
    return scope_format(scope, "%s%s%s", text, root->document->file ? root->document->file : "",
                        origins_key(root));
}

static bool update_setting(const struct setting *setting, const struct cursor *json) {
    for (size_t i = 0; i < setting->effect->parameters.count; i++) {
        const struct parameter *parameter = &setting->effect->parameters.items[i];
        if (!parameter_is_uniform(parameter))
            continue;
        struct cursor key = cursor_key(json, parameter->name);
        struct value *old = &setting->values[i], new = value_read(parameter, &key);
        for (size_t at = 0; at < COUNT(new.numbers); at++)
            if (old->consulted >> at & 1 && old->numbers[at] != new.numbers[at])
                return false;
        memcpy(old->numbers, new.numbers, sizeof old->numbers);
    }
    return true;
}

bool scene_update_uniforms(const struct scene *scene, const struct catalog *catalog,
                           const struct cursor *root) {
    struct given_bodies bodies = bodies_list(catalog, root, scene);
    for (size_t i = 0; i < bodies.count; i++)
        vector_each (setting, &scene->bodies.items[i].settings) {
            struct cursor json = body_setting(&bodies.items[i], setting->effect);
            if (!update_setting(setting, &json))
                return false;
        }
    return true;
}
