/* The export for Tiled: a copy of the map with a layer of baked tiles, and the files that it uses.
 */
#pragma once

#include "api/export/files.h"
#include "render/gl/renderer.h"
#include "render/prepare/prepare.h"

/* Fails if the map or the sprites are not for this target. */
void tiled_check(struct scope *scope, const struct scene *scene);

/* Opens all that the export would copy, such as a tileset that the map does not draw from. */
void tiled_open_files(struct scope *scope, const struct scene *scene);

/* Uses up `prepared`, which has water and shows the whole map at its own size. The copy
 * has the map's own name unless `stem` is given. */
struct export_files export_for_tiled(struct scope *scope, struct renderer *renderer,
                                     struct prepared_scene *prepared, const char *stem);
