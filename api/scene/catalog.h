/* The effects and styles that scenes can use, and the declaration of a scene that follows. */
#pragma once

#include "api/scene/cursor.h"
#include "render/scene/effect.h"

struct catalog {
    json_t *types;          /* every named declaration; "scene" is the root */
    json_t *effects;        /* each one's header, by key */
    json_t *styles;         /* each one's file, by name */
    json_t *renamed_styles; /* the new names of built-in ones whose own a user has taken */
    VECTOR(struct effect) compiled;
    size_t built_in_count; /* the effects after these are plugins */
    struct style_images images;
};

/* Lives as long as the scope. */
struct catalog *catalog_create(struct scope *scope);
/* The same, with plugins (api/scene/plugins.h) or NULL. A broken one fails with its file and line.
 */
struct catalog *catalog_create_with(struct scope *scope, struct bundle *plugins);

/* Whether the effect is set by a key of the scene, as the sky is, rather than of a body. */
bool catalog_is_scene_wide(const struct catalog *catalog, const struct effect *effect);

/* It must exist. Its key is another name if a plugin has taken this one. */
const struct effect *catalog_built_in_effect(const struct catalog *catalog, const char *name);

/* What scenes call this built-in style. */
const char *catalog_built_in_style(const struct catalog *catalog, const char *name);

/* One of the files that are built into the program. */
json_t *json_embedded(struct scope *scope, const char *path);
