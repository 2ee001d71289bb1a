#pragma once

#include "api/maps/tiled/reader.h"

/* A tile layer's global ids. */
struct cells {
    struct rect rect; /* the columns and rows that `gids` holds */
    struct rect used; /* as much as the layer adds to an infinite map */
    uint32_t *gids;
};

/* Decodes a <layer> into `scope`. */
struct cells data_read(struct tiled_reader *reader, struct scope *scope, const struct node *layer);
