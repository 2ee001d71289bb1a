#pragma once

#include "api/files/bundle.h"
#include "render/scene/map.h"

/* What a file holds, judged by its content. */
enum file_kind {
    FILE_OTHER, /* a tileset, say */
    FILE_SCENE,
    FILE_MAP,
    FILE_LEVEL, /* of an LDtk project, saved apart from it */
    FILE_IMAGE,
};

enum file_kind file_kind(struct scope *scope, const struct file *file);

/* Also true of a .tmx that is too damaged to show what it is. */
bool is_meant_as_xml(struct scope *scope, const struct file *file);

/* Which level of a project to read. All zeros is the first. */
struct level_choice {
    bool given;
    const char *name; /* an identifier or an iid; NULL to go by `index` */
    size_t index;
    struct place place;
    /*
     * If none is given, the first level that suits is taken, or else the first. A broken level
     * fails the search only if none suits. May be NULL.
     */
    bool (*suits)(struct scope *scope, const struct map *map, const void *context);
    const void *context;
};

/*
 * Reads a map of any known format, or a plain image as a map of one layer. A choice of level fails
 * if it is given for a map that has none.
 */
struct map *map_read_level(struct scope *scope, struct bundle *bundle, const struct file *file,
                           const struct level_choice *choice);
