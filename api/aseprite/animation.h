/* Sprites made in Aseprite: an exported sheet with its JSON, or the editor's own file. */
#pragma once

#include "api/files/bundle.h"
#include "render/base/table.h"
#include "render/scene/map.h"

/* In the order of their numbers in the editor's files. */
enum direction {
    DIRECTION_FORWARD,
    DIRECTION_REVERSE,
    DIRECTION_PINGPONG,
    DIRECTION_PINGPONG_REVERSE,
    DIRECTION_COUNT,
};

struct tag {
    const char *name;
    int from, to; /* both are played */
    enum direction direction;
    const struct tile *tile; /* once it has been asked for */
};

VECTOR_TYPE(tags, struct tag);

struct animation {
    struct scope *scope;
    const struct file *file;
    int width, height;
    VECTOR(struct cel) frames;
    struct tags tags;
    struct tag whole;
    struct ase_document *document; /* or NULL: draws the frames that have no image yet */
};

/* Also true of a .json that is too damaged to show what it is. */
bool is_sheet(const struct file *file);
bool is_aseprite(struct bytes bytes);

/* `file` is either of those. */
struct animation *animation_read(struct scope *scope, struct bundle *bundle,
                                 const struct file *file);
/* A tile that plays the tag, or every frame for NULL. Fails at `asker` if there is no such tag. */
const struct tile *animation_play(struct animation *animation, const char *tag, struct place asker);
