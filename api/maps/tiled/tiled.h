#pragma once

#include "api/maps/tiled/reader.h"

/* What a map was read from. */
struct tiled_source {
    struct tiled_reader reader;
    const struct file *file;
    const struct node *root;
    struct rect cells;                  /* that the map spans */
    struct rect canvas;                 /* the part of Tiled's view that the map's pixels are */
    VECTOR(const struct node *) layers; /* for each of the map's, the root's child that holds it */
};

struct tiled_reader *tiled_reader_create(struct scope *scope, struct bundle *bundle);

/* Reads a Tiled map in either syntax. */
struct map *tiled_read(struct tiled_reader *reader, const struct file *file);
