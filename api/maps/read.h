#pragma once

#include "api/files/bundle.h"
#include "render/scene/map.h"

/* What a file holds, judged by its content. */
enum file_kind {
    FILE_OTHER, /* a tileset, say */
    FILE_SCENE,
    FILE_MAP,
    FILE_IMAGE,
};

enum file_kind file_kind(struct scope *scope, const struct file *file);

/* Reads a map of any known format, or a plain image as a map of one layer. */
struct map *map_read(struct scope *scope, struct bundle *bundle, const struct file *file);
