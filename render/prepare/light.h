/* The grade, by the hour and the lamps, of all that no shader draws. */
#pragma once

#include "render/prepare/prepare.h"

/* Grades an area of `canvas->over`, if the scene has light. Any thread may call it. */
void light_apply(const struct prepared_scene *prepared, const struct canvas *canvas,
                 struct rect area);
