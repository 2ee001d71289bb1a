/* From a request to a scene. */
#pragma once

#include "api/scene/gather.h"
#include "render/scene/scene.h"

/* The two halves of `scene_read`. The first opens the map only to learn which level it shows. */
struct cursor scene_check(struct scope *scope, const struct catalog *catalog,
                          const struct request *request);
struct scene *scene_build(const struct catalog *catalog, struct cursor root);

struct scene *scene_read(struct scope *scope, const struct catalog *catalog,
                         const struct request *request);

/* Opens every file that `scene_read` would, but finds no water. The result cannot be prepared. */
struct scene *scene_open_files(struct scope *scope, const struct catalog *catalog,
                               const struct request *request);

/* A checked scene with its defaults and its styles' effects written out. It renders the same. */
json_t *scene_filled(const struct catalog *catalog, const struct cursor *root,
                     const struct scene *built);

/*
 * A text that two checked scenes share only if they differ in nothing but their uniforms. Both
 * take what "auto" stands for from `built`, which was read from one of them.
 */
const char *scene_reuse_key(const struct catalog *catalog, const struct cursor *root,
                            const struct scene *built);

/*
 * Gives `scene` the uniforms of `root`, which has the same reuse key. False, and the scene is left
 * half updated, if one that C has consulted would change.
 */
bool scene_update_uniforms(const struct scene *scene, const struct catalog *catalog,
                           const struct cursor *root);
