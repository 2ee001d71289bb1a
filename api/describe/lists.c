#include "api/describe/describe.h"

/* Adds to `used` the named types that anything within `json` refers to. */
static void gather_types(const struct catalog *catalog, json_t *json, json_t *used) {
    const char *name = json_string_value(json_object_get(json, "type"));
    json_t *named = name ? json_object_get(catalog->types, name) : NULL;
    if (named && !json_object_get(used, name)) {
        json_object_set(used, name, named);
        gather_types(catalog, named, used);
    }
    json_each_key (key, member, json)
        gather_types(catalog, member, used);
    json_each (item, json)
        gather_types(catalog, item, used);
}

json_t *describe_effects(struct scope *scope, const struct catalog *catalog) {
    json_t *effects = json_object(), *types = json_object();
    vector_each (effect, &catalog->compiled) {
        json_t *header = json_object_get(catalog->effects, effect->key);
        json_t *parameters = json_object_get(header, "parameters");
        json_object_set_new(effects, effect->key,
                            json_pack("{s:O, s:b, s:b, s:b, s:b, s:O, s:o}", "description",
                                      json_object_get(header, "description"), "scene",
                                      catalog_is_scene_wide(catalog, effect), "plugin",
                                      effect->is_plugin, "on_by_default", effect->is_on_by_default,
                                      "off_with_plugins", effect->is_off_with_plugins, "stages",
                                      json_object_get(header, "stages"), "parameters",
                                      parameters ? json_incref(parameters) : json_object()));
    }
    gather_types(catalog, effects, types);
    return json_owned(scope, json_pack("{s:o, s:o}", "effects", effects, "types", types));
}

json_t *describe_styles(struct scope *scope, const struct catalog *catalog) {
    json_t *keys = json_object_get(json_object_get(catalog->types, "body"), "keys");
    json_t *usual = json_object_get(json_object_get(keys, "style"), "default");
    return json_owned(scope, json_pack("{s:O, s:O}", "default", usual, "styles", catalog->styles));
}
