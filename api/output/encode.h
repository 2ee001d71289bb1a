/* From a scene to a file, within its budget. */
#pragma once

#include "api/output/result.h"
#include "render/find/find.h"
#include "render/gl/renderer.h"
#include "render/prepare/prepare.h"

/* This and `render_setup_create` use the scene up: see `prepared_release_map`. */
struct result scene_encode(struct scope *scope, struct renderer *renderer,
                           const struct scene *scene);

/* All that is prepared for a scene's frames. It holds the renderer's planes while `scope` lives. */
struct render_setup *render_setup_create(struct scope *parent, struct renderer *renderer,
                                         const struct scene *scene);
/* With the uniforms that the scene has now. Ignores the budget. */
struct result render_setup_encode(struct scope *scope, struct render_setup *setup);

const char *rule_name(enum rule rule);
/* The `water` of a result. */
const char *describe_rules(struct scope *scope, const struct prepared_scene *prepared);
