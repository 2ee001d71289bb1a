#include "api/files/disk.h"
#include "api/scene/parts.h"
#include "api/scene/read.h"

#include <string.h>

/* A built-in sprite has its own of these, which the declared defaults would replace. */
static const char *const figures_own[] = {"anchor",    "frames", "fps",       "sway",
                                          "submerged", "floats", "reflection"};

static bool is_left_to_figure(const struct cursor *member) {
    const char *image = json_string_value(json_object_get(member->parent->value, "image"));
    if (member->given || !image || strncmp(image, "tarn:", strlen("tarn:")) != 0)
        return false;
    for (size_t i = 0; i < COUNT(figures_own); i++)
        if (strcmp(member->key, figures_own[i]) == 0)
            return true;
    return false;
}

/* A style's picture has no path in the scene's files, and the style still supplies it. */
static bool is_left_to_style(const struct cursor *member) {
    vector_each (known, &member->document->style_images)
        if (known->path == member->value)
            return true;
    return false;
}

static bool is_project_path(const struct cursor *cursor) {
    const char *text = json_string_value(cursor->value);
    return text && (cursor_type(cursor) == TYPE_PATH || cursor_type(cursor) == TYPE_IMAGE) &&
           cursor_origin(cursor) && strncmp(text, "tarn:", strlen("tarn:")) != 0 &&
           !(cursor->key && strcmp(cursor->key, "palette") == 0 && strcmp(text, "map") == 0);
}

/* The same file, as the scene would name it. A new reference. */
static json_t *path_for_scene(const struct cursor *cursor) {
    const struct document *document = cursor->document;
    struct scope *scope = document->scope;
    const char *here = bundle_is_on_disk(document->files) ? disk_working_folder(scope) : "";
    const char *holder = path_resolve(scope, here, cursor_origin(cursor)->file);
    const char *folder =
        document->file ? path_folder(scope, path_resolve(scope, here, document->file)) : here;
    const char *path =
        path_from(scope, folder, path_resolve(scope, holder, json_string_value(cursor->value)));
    return json_string(text_as_utf8(scope, path, '?'));
}

/* A new reference. */
static json_t *fill(const struct cursor *cursor) {
    json_t *keys = json_is_object(cursor->value) ? cursor_declared(cursor, "keys") : NULL;
    if (json_is_array(cursor->value)) {
        json_t *list = json_array();
        cursor_each (item, cursor)
            json_array_append_new(list, fill(&item));
        return list;
    }
    if (is_project_path(cursor))
        return path_for_scene(cursor);
    json_t *filled = keys ? json_object() : json_incref(cursor->value);
    json_each_key (key, declaration, keys) {
        struct cursor member = cursor_key(cursor, key);
        if (member.value && !is_left_to_figure(&member) && !is_left_to_style(&member))
            json_object_set_new(filled, key, fill(&member));
    }
    return filled;
}

/* What the effect comes to for one body. */
static json_t *fill_effect(const struct given_body *body, const struct effect *effect) {
    struct cursor setting = body_setting(body, effect);
    return json_owned(body->root->document->scope, setting.value ? fill(&setting) : json_false());
}

/* One key of the scene serves all bodies, so it can be written out only if their styles agree. */
static void fill_scene_wide(const struct cursor *root, struct given_bodies bodies,
                            const struct effect *effect, json_t *scene) {
    json_t *shared = bodies.count ? fill_effect(bodies.items, effect) : NULL;
    for (size_t i = 1; i < bodies.count; i++)
        if (!json_equal(shared, fill_effect(&bodies.items[i], effect)))
            shared = NULL;
    shared = shared ? shared : json_object_get(root->value, effect->key);
    if (shared)
        json_object_set(scene, effect->key, shared);
    else
        json_object_del(scene, effect->key);
}

static json_t *fill_body(const struct given_body *body) {
    json_t *filled = fill(&body->json);
    vector_each (effect, &body->catalog->compiled)
        if (!catalog_is_scene_wide(body->catalog, effect))
            json_object_set(filled, effect->key, fill_effect(body, effect));
    return filled;
}

json_t *scene_filled(const struct catalog *catalog, const struct cursor *root,
                     const struct scene *built) {
    struct scope *scope = root->document->scope;
    struct given_bodies given = bodies_list(catalog, root, built);
    json_t *scene = json_owned(scope, fill(root)), *bodies = json_owned(scope, json_array());
    vector_each (body, &given)
        json_array_append_new(bodies, fill_body(body));
    if (given.count)
        json_object_set(scene, "water",
                        json_is_array(cursor_key(root, "water").value) ? bodies
                                                                       : json_array_get(bodies, 0));
    vector_each (effect, &catalog->compiled)
        if (catalog_is_scene_wide(catalog, effect))
            fill_scene_wide(root, given, effect, scene);
    return scene;
}
