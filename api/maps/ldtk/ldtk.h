/* Projects of the LDtk editor, of which one level, or all joined, becomes the map. */
#pragma once

#include "api/files/bundle.h"
#include "render/scene/map.h"

#define ALL_LEVELS "*"

/* Which level of a project to read. All zeros is the first. */
struct level_choice {
    bool given;
    const char *name; /* an identifier, an iid or ALL_LEVELS; NULL to go by `index` */
    size_t index;
    struct place place;
    /*
     * If none is given, the first level that suits is taken, or else the first. A broken level
     * fails the search only if none suits. May be NULL.
     */
    bool (*suits)(struct scope *scope, const struct map *map, const void *context);
    const void *context;
};

enum ldtk_kind {
    LDTK_NONE,
    LDTK_PROJECT,
    LDTK_LEVEL, /* saved apart from its project */
};

enum ldtk_kind ldtk_kind(struct scope *scope, const struct file *file);

struct ldtk_level {
    const char *name; /* its identifier, as "World/Level" if another level has the same */
    bool is_unique;   /* whether `level_choice.name` finds it by that */
    struct bytes source;
};

/* A level's picture depends on no part of the project's file but `shared` and its `source`. */
struct ldtk_contents {
    VECTOR(struct ldtk_level) levels; /* by index */
    struct bytes shared[2];
};

/* Of a project. It opens no other file. */
struct ldtk_contents ldtk_list(struct scope *scope, const struct file *file);

/* `file` is of either kind. */
struct map *ldtk_read(struct scope *scope, struct bundle *bundle, const struct file *file,
                      const struct level_choice *choice);
