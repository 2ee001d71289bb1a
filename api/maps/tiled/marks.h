#pragma once

#include "api/maps/tiled/reader.h"

/* Where a thing's class and properties are written. The nearest of each name counts. */
struct owner {
    const struct node *nodes[4]; /* nearest first, as in object, template, tile; or NULL */
    const struct owner *outer;   /* the group or tileset around it, whose class counts too */
};

/* Does nothing for a name that is NULL or empty. */
void marks_add(struct tiled_reader *reader, struct marks *marks, enum mark_kind kind,
               const char *name);
void marks_extend(struct tiled_reader *reader, struct marks *marks, const struct marks *more,
                  const struct node *node);
/* Whether the node itself has a class or properties. Accepts NULL. */
bool has_marks(const struct node *node);
/* Adds classes and properties. */
void marks_read(struct tiled_reader *reader, struct marks *marks, const struct owner *owner);
const char *property_value(const struct node *property);
