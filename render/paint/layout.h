/* Stamps sorted into square bins, so that painting a small area costs what that area holds. */
#pragma once

#include "render/paint/stamp.h"

enum {
    BIN_SIZE = 64
};

/* All zeros paints nothing. */
struct layout {
    const struct stamp *stamps;
    struct lens lens;
    struct rect area;
    int columns;
    size_t *bin_starts; /* into `entries`, bin by bin, and one more for the end */
    uint32_t *entries;  /* indices of stamps */
};

/* Keeps what touches `area`, in canvas pixels. The stamps must outlive the layout. */
struct layout layout_create(struct scope *scope, const struct stamps *stamps,
                            const struct lens *lens, struct rect area);

/* The columns and rows of the square cells, counted from `area`'s corner, that `rect` touches. */
struct rect cells_touching(struct rect area, int cell_size, struct rect rect);
