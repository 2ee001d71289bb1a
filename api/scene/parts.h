/* What the files of this folder share. The readers of a scene's parts are given checked JSON. */
#pragma once

#include "api/scene/catalog.h"
#include "api/scene/request.h"
#include "api/sketch/sketch.h"
#include "render/scene/scene.h"

/* Any form of map. Only a sketch has props. */
struct sketch tilemap_read(const struct cursor *tilemap, uint32_t seed);
/* The identifier of the level that the scene shows, or NULL. It reads the map. */
const char *tilemap_level(const struct cursor *root);

void sprites_read(struct scene *scene, const struct cursor *sprites, const struct sketch *sketch);

/* Where each body is. Its effects are read apart, since its style may depend on what is found. */
void bodies_read(struct scene *scene, const struct catalog *catalog, const struct cursor *root);
void bodies_read_effects(struct scene *scene, const struct catalog *catalog,
                         const struct cursor *root);

/* What the style "auto" stands for. */
const char *body_auto_style(const struct catalog *catalog, const struct scene *scene, size_t index);

/* A body as the scene gives it, with all else that decides its effects. */
struct given_body {
    struct cursor json; /* an object, whose style is never "auto" */
    const struct cursor *root;
    const struct catalog *catalog;
    bool is_from_side;
};

VECTOR_TYPE(given_bodies, struct given_body);

struct given_bodies bodies_list(const struct catalog *catalog, const struct cursor *root,
                                const struct scene *scene);
/* The object that has an effect's key: the body's, or the scene's. */
const struct cursor *body_owner(const struct given_body *body, const struct effect *effect);
/* An effect's parameters laid over the style's, with no value if it is off. */
struct cursor body_setting(const struct given_body *body, const struct effect *effect);

struct value value_read(const struct parameter *parameter, const struct cursor *json);
struct light light_read(const struct cursor *json);
const struct flow *flow_read(const struct cursor *json);

struct selectors where_read(const struct cursor *where);
/* The selectors as a scene would have them. The scope owns the result. */
json_t *where_write(struct scope *scope, const struct selectors *selectors);

struct colors palette_read(const struct cursor *path);

/*
 * Sets a value at a dotted path, making the objects on the way. A number picks from a list, or adds
 * to its end; a name that meets a list is set in each of its items. Adds the bytes that this takes
 * to `memory`, which the limit "tree" bounds.
 */
void override_apply(struct scope *scope, json_t *scene, const struct override *override,
                    double *memory);

/* The header is the JSON that opens an effect's file: its stages, fields and parameters. */

/* The JSON alone, or nothing. It starts on the file's first line. */
struct bytes header_text(struct bytes file);

/* Checks the file, all but its GLSL, and fills in `effect`, which has its name. */
json_t *header_read(const struct document *headers, json_t *types, const struct file *file,
                    struct effect *effect);
