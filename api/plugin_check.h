#pragma once

#include "api/scene/catalog.h"
#include "render/gl/renderer.h"

/*
 * Compiles each plugin alone, under each value of each switch, choice and image, and then beside
 * all the effects before it. Fails with the file and line of the first that does not compile.
 */
void plugins_check(struct scope *scope, const struct catalog *catalog, struct renderer *renderer);
