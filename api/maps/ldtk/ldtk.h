/* Projects of the LDtk editor, of which one level becomes the map. */
#pragma once

#include "api/maps/read.h"

/* FILE_MAP for a project, FILE_LEVEL for a level that is saved apart, or else FILE_OTHER. */
enum file_kind ldtk_kind(struct scope *scope, const struct file *file);

/* `file` is of either kind. */
struct map *ldtk_read(struct scope *scope, struct bundle *bundle, const struct file *file,
                      const struct level_choice *choice);
