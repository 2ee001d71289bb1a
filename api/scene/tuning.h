/* Telling whether two scenes differ only in their uniforms, and handing those from one to the
 * other. */
#pragma once

#include "api/scene/catalog.h"
#include "render/scene/scene.h"

/* A text that two checked scenes share only if they differ in nothing but their uniforms. */
const char *scene_outline(const struct catalog *catalog, const struct cursor *root);

/*
 * Gives `scene` the uniforms of `root`, which has the same outline. False, and the scene is spoilt,
 * if one that C has consulted would change.
 */
bool scene_retune(const struct scene *scene, const struct catalog *catalog,
                  const struct cursor *root);
