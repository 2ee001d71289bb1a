#pragma once

#include "render/base/scope.h"
#include "render/gl/device.h"

/*
 * Makes an OpenGL ES 3 context with no display current on this thread, until the scope ends.
 * Returns the renderer's name.
 */
const char *context_create(struct scope *scope, int device);

bool context_is_software(void);
