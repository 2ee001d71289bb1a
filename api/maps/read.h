#pragma once

#include "api/maps/ldtk/ldtk.h"

/* What a file holds, judged by its content. */
enum file_kind {
    FILE_OTHER, /* a tileset, say */
    FILE_SCENE,
    FILE_WORLD, /* of Tiled's maps */
    FILE_MAP,
    FILE_LEVEL, /* of an LDtk project, saved apart from it */
    FILE_IMAGE,
};

enum file_kind file_kind(struct scope *scope, const struct file *file);

/*
 * Reads a map of any known format, or a plain image as a map of one layer. A choice of one level
 * fails if it is given for a map that has none.
 */
struct map *map_read_level(struct scope *scope, struct bundle *bundle, const struct file *file,
                           const struct level_choice *choice);
