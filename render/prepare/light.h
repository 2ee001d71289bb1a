/* The scene's light: where its lamps reach, and the grade of all that no shader draws. */
#pragma once

#include "render/prepare/prepare.h"

/* Paints the lamps' planes, or drops their field if there is no lamp. */
void light_paint_planes(struct scope *scope, struct prepared_scene *prepared);

/* Grades an area of `canvas->over`, if the scene has light. Any thread may call it. */
void light_apply(const struct prepared_scene *prepared, const struct canvas *canvas,
                 struct rect area);

/* Where a streak down the map would cross most water. It does not depend on the region. */
double light_open_water_x(struct scope *scope, const struct prepared_scene *prepared);
