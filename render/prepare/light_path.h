/* The streak that the sun or the moon lays down the map. */
#pragma once

#include "render/prepare/prepare.h"

/* Where it would cross most water. That does not depend on the region. */
double light_path_x(struct scope *scope, const struct prepared_scene *prepared);
