#pragma once

#include "api/maps/tiled/reader.h"

/* The <image> of `parent`, or NULL if it has none that names or holds a picture. */
const struct node *image_of(const struct node *parent);
/* The picture of an <image>, with its `trans` colour cleared. */
const struct image *image_read(struct tiled_reader *reader, const struct node *image);
/* Adds the name of its file, if it has one. */
void image_mark(struct tiled_reader *reader, struct marks *marks, const struct node *image);
/* A frame of an animation, brought to the size of the tile that plays it. */
struct cel cel_fit(struct tiled_reader *reader, struct cel cel, const struct tile *tile,
                   bool keeps_aspect, const struct node *user);
