/* Aseprite's own files (.ase, .aseprite), read into layers and cels and drawn frame by frame. */
#pragma once

#include "api/aseprite/animation.h"

enum {
    ASE_RGBA = 4, /* bytes a pixel */
    ASE_GREY = 2,
    ASE_INDEXED = 1,
    ASE_PALETTE_SIZE = 256,
};

struct ase_layer {
    bool visible; /* and so is every group around it */
    bool background;
    int blend, opacity;
    uint32_t tileset;
};

/* Rows of pixels or of tile numbers, as the file has them. */
struct ase_data {
    int width, height;
    bool packed;
    struct bytes bytes;
};

struct ase_cel {
    int layer, z, x, y, opacity;
    struct ase_data data;
    int tile_bytes;                            /* 0 unless the cel is a tilemap */
    uint32_t id_mask, flip_x, flip_y, flip_xy; /* the bits of a tile's number */
};

struct ase_tileset {
    int tile_height;
    struct ase_data data;  /* the tiles, one below the other */
    const uint8_t *pixels; /* once unpacked */
};

struct ase_frame {
    double seconds;
    const pixel *palette;
    VECTOR(struct ase_cel) cels;
};

/* Points into the file's bytes. */
struct ase_document {
    struct scope *scope;
    const struct file *file;
    int width, height, depth, clear_index;
    VECTOR(struct ase_layer) layers;
    VECTOR(struct ase_frame) frames; /* one or more */
    struct table tilesets;           /* by id */
    struct tags tags;
    double unpacked; /* pixels, so far */
};

struct ase_document ase_read(struct scope *scope, const struct file *file);
noreturn void ase_refuse(const struct ase_document *document, const char *cause);

/* The visible layers of one frame, flattened. */
const struct image *ase_draw(struct scope *scope, struct ase_document *document, size_t frame);

/* `over` laid on `under` in one of Aseprite's blend modes. */
pixel ase_blend(pixel under, pixel over, int mode, int opacity);
