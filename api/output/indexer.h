/* Recolours and indexes pixels in place, on all cores. The numbers do not depend on the cores. */
#pragma once

#include "api/output/colors.h"
#include "render/frames/sequence.h"

struct indexer {
    struct recoloring *recoloring; /* or NULL */
    struct palette *palette;       /* NULL if there is none, or once it has overflowed */
    struct scope *scope;           /* of the chunks */
    VECTOR(struct chunk) chunks;
    size_t done; /* the chunks before this have been converted */
};

/* Starts a group of pixels, which stay indexed only if all of them fit the palette. */
void indexer_begin(struct indexer *indexer, struct scope *scope);
void indexer_add(struct indexer *indexer, pixel *pixels, size_t count);
/* Converts what has been added since the last call. Invisible pixels become 0 in any case. */
void indexer_convert(struct indexer *indexer);
/* Converts the rest. Returns whether the group has pixels, and all are opaque. */
bool indexer_end(struct indexer *indexer);
