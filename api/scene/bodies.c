#include "api/scene/parts.h"

#include "api/files/bytes.h"
#include "render/find/find.h"

#include <string.h>

struct value value_read(const struct parameter *parameter, const struct cursor *json) {
    struct value value = {0};
    pixel color = 0;
    switch (parameter->kind) {
    case PARAMETER_NUMBER:
        value.numbers[0] = (float)json_number_value(json->value);
        break;
    case PARAMETER_POINT:
        for (size_t i = 0; i < 2; i++)
            value.numbers[i] = (float)cursor_number_at(json, i);
        break;
    case PARAMETER_MATRIX:
        for (size_t i = 0; i < COUNT(value.numbers); i++)
            value.numbers[i] =
                (float)json_number_value(json_array_get(json_array_get(json->value, i / 3), i % 3));
        break;
    case PARAMETER_COLOR:
        value.numbers[3] = -1;
        for (int i = 0; i < 4 && color_parse(json_string_value(json->value), &color); i++)
            value.numbers[i] = (float)channel_of(color, i) / 255;
        break;
    case PARAMETER_SWITCH:
        value.choice = json_is_true(json->value);
        value.numbers[0] = (float)value.choice;
        break;
    case PARAMETER_CHOICE:
        value.choice = choice_index(json);
        break;
    case PARAMETER_IMAGE:
        value.choice = json->given;
        value.image = json->given ? cursor_image(json) : NULL;
        break;
    }
    return value;
}

static struct setting read_setting(const struct effect *effect, const struct cursor *json) {
    struct value *values = NEW(json->document->scope, struct value, effect->parameters.count);
    for (size_t i = 0; i < effect->parameters.count; i++) {
        struct cursor value = cursor_key(json, effect->parameters.items[i].name);
        values[i] = value_read(&effect->parameters.items[i], &value);
    }
    return (struct setting){effect, values};
}

const struct cursor *body_owner(const struct given_body *body, const struct effect *effect) {
    return catalog_is_scene_wide(body->catalog, effect) ? body->root : &body->json;
}

static bool adds_plugin(const struct given_body *body) {
    const struct catalog *catalog = body->catalog;
    for (size_t i = catalog->built_in_count; i < catalog->compiled.count; i++) {
        const struct effect *plugin = &catalog->compiled.items[i];
        struct cursor own = cursor_key(body_owner(body, plugin), plugin->key);
        if (own.given && !json_is_false(own.value))
            return true;
    }
    return false;
}

struct cursor body_setting(const struct given_body *body, const struct effect *effect) {
    struct scope *scope = body->root->document->scope;
    json_t *style = json_object_get(body->catalog->styles, cursor_string(&body->json, "style"));
    json_t *preset = json_object_get(json_object_get(style, "effects"), effect->key);
    json_t *from_side = json_object_get(json_object_get(style, "side"), effect->key);
    preset = from_side && body->is_from_side ? from_side : preset;
    struct cursor parent = *body_owner(body, effect);
    struct cursor own = cursor_key(&parent, effect->key);
    if (!own.given && effect->is_off_with_plugins && adds_plugin(body))
        return (struct cursor){0};
    json_t *deciding = own.given || !preset ? own.value : preset;
    if (deciding ? json_is_false(deciding) : !effect->is_on_by_default)
        return (struct cursor){0};
    json_t *parameters = json_object();
    json_object_update(parameters, preset);
    json_object_update(parameters, deciding);
    parent.value = json_owned(scope, json_pack("{s:o}", effect->key, parameters));
    return cursor_key(scope_copy(scope, &parent, sizeof parent), effect->key);
}

/* Water that is seen from the side cannot tile. */
static bool is_from_side(const struct scene *scene) {
    return scene->waters && scene->waters->view == VIEW_SIDE && !scene->output.tileable;
}

const char *body_auto_style(const struct catalog *catalog, const struct scene *scene,
                            size_t index) {
    if (!is_from_side(scene))
        return catalog_built_in_style(catalog, "pixel");
    bool underwater = basin_suits_underwater(&scene->waters->basins[index]);
    return catalog_built_in_style(catalog, underwater ? "underwater" : "side");
}

struct given_bodies bodies_list(const struct catalog *catalog, const struct cursor *root,
                                const struct scene *scene) {
    struct scope *scope = root->document->scope;
    struct cursor *water = NEW(scope, struct cursor, 1);
    *water = cursor_key(root, "water");
    struct given_bodies bodies = {0};
    cursor_each (body, water) {
        body.declaration = json_object_get(catalog->types, "body"); /* also when it is `true` */
        json_t *styled = json_owned(scope, json_object());
        json_object_update(styled, body.value);
        if (strcmp(cursor_string(&body, "style"), catalog_built_in_style(catalog, "auto")) == 0)
            json_object_set_new(styled, "style",
                                json_string(body_auto_style(catalog, scene, bodies.count)));
        body.value = styled;
        vector_push(scope, &bodies, {body, root, catalog, is_from_side(scene)});
    }
    return json_is_false(water->value) ? (struct given_bodies){0} : bodies;
}

void bodies_read(struct scene *scene, const struct catalog *catalog, const struct cursor *root) {
    struct given_bodies bodies = bodies_list(catalog, root, scene);
    vector_each (given, &bodies) {
        struct cursor where = cursor_key(&given->json, "where");
        struct cursor falls = body_setting(given, catalog_built_in_effect(catalog, "falls"));
        struct body body = {.where = where_read(&where), .has_still_falls = !falls.value};
        if (falls.value) {
            where = cursor_key(&falls, "where");
            body.falls = where_read(&where);
        }
        vector_push(root->document->scope, &scene->bodies, body);
    }
}

void bodies_read_effects(struct scene *scene, const struct catalog *catalog,
                         const struct cursor *root) {
    struct given_bodies bodies = bodies_list(catalog, root, scene);
    const struct effect *falls = catalog_built_in_effect(catalog, "falls"),
                        *flow = catalog_built_in_effect(catalog, "flow");
    const bool has_falls = !scene->waters || scene->waters->falls.count;
    for (size_t i = 0; i < bodies.count; i++) {
        const struct given_body *given = &bodies.items[i];
        struct body *body = &scene->bodies.items[i];
        vector_each (effect, &catalog->compiled) {
            if (effect == falls && !has_falls && !cursor_key(&given->json, falls->key).given)
                continue;
            struct cursor setting = body_setting(given, effect);
            if (setting.value)
                vector_push(root->document->scope, &body->settings, read_setting(effect, &setting));
            if (setting.value && effect == flow)
                body->flow = flow_read(&setting);
        }
    }
}
