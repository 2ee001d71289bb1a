/*
 * The one model that every map format becomes: layers of placed pictures, from the bottom up, with
 * the names and marks by which water is selected. Lengths are map pixels.
 */
#pragma once

#include "render/base/image.h"
#include "render/base/text.h"

/* What an editor says about a tile, a shape or a layer. */
enum mark_kind {
    MARK_TILESET,  /* the name of a tile's set, or of its image without folder and extension */
    MARK_TERRAIN,  /* a terrain or Wang colour that the tile has somewhere */
    MARK_CLASS,    /* a class, type or enum tag */
    MARK_PROPERTY, /* a custom property, with its value as text */
    MARK_INTGRID,  /* on a shape: an IntGrid value's name, with its number as the value */
    MARK_NAME,     /* an object's name, or that of a group around a layer */
};

struct mark {
    enum mark_kind kind;
    const char *name;
    const char *value; /* or NULL */
    bool partial;      /* a terrain that shares the tile with another, or with none */
};

VECTOR_TYPE(marks, struct mark);

/* One picture of a tile. */
struct cel {
    const struct image *image;
    struct rect source; /* lies within the image; may be empty */
    int x, y;           /* where the picture's top left corner is in the tile */
    double seconds;     /* how long it shows, if there are several */
};

/* A picture or an animation that can be placed many times. */
struct tile {
    int width, height;
    const struct cel *cels;
    int cel_count; /* 1 or more */
    int id;        /* the number that `where.tiles` knows it by, or -1 */
    struct marks marks;
};

enum blend_mode {
    BLEND_NORMAL,
    BLEND_ADD,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_COLOR_DODGE,
    BLEND_COLOR_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
};

/* A tile, placed. */
struct item {
    const struct tile *tile;
    struct transform to_map; /* from the tile's own pixels */
    pixel tint;              /* multiplies colour and alpha; PIXEL_WHITE changes nothing */
    uint8_t mode;            /* an enum blend_mode */
    bool tints_on_white;     /* as in Tiled, where translucent art takes on more of the tint */
    uint8_t opacity; /* the layer's part of the tint's alpha; only BLEND_ADD needs it apart */
};

/* An outline that is not drawn, but can select water. */
struct shape {
    const struct point *corners;
    int corner_count;
    struct marks marks;
};

/* How a layer's art affects the water beside or below it. */
enum role {
    ROLE_UNKNOWN,  /* judged from the art */
    ROLE_GROUND,   /* makes a shore */
    ROLE_FLAT,     /* lies over the water, like a bridge or a lily: no shore, no reflection */
    ROLE_STANDING, /* no shore, and is reflected */
    ROLE_DECK,     /* a bridge or a dock: no shore, a shadow, and foam at its posts */
    ROLE_OBSTACLE, /* stands in the water: no shore, but foam and a wake */
};

enum layer_kind {
    LAYER_TILES,   /* items on a grid, which may join into larger things */
    LAYER_OBJECTS, /* each item is a thing of its own */
    LAYER_IMAGE,
};

struct layer {
    const char *name;
    enum layer_kind kind;
    enum role role;
    bool hidden;               /* not drawn, but can still select water */
    bool has_parallax;         /* a game scrolls it at its own pace, though tarn does not */
    VECTOR(struct item) items; /* in drawing order */
    VECTOR(struct shape) shapes;
    struct marks marks;
};

enum view {
    VIEW_AUTO, /* judged from the art */
    VIEW_TOP,
    VIEW_SIDE,
};

struct tiled_source;

struct map {
    int width, height;
    int tile_width, tile_height; /* of the grid; 0 for a plain image */
    pixel background;
    VECTOR(struct layer) layers;
    const char *level;                /* which of a project's levels this is, or NULL */
    struct names levels;              /* all of them */
    const struct tiled_source *tiled; /* for writing a copy of a Tiled map; NULL for any other */
    enum view view;
    bool owns_pictures; /* those of its image layers were drawn for it, and nothing shares them */
    VECTOR(struct rect) parts; /* of a world: where its levels lie. The rest is gaps. */
};

static inline struct rect map_rect(const struct map *map) {
    return (struct rect){0, 0, map->width, map->height};
}

/* The size by which art is judged large or small. A plain image has a common one. */
static inline int map_cell(const struct map *map) {
    return map->tile_width ? clamp_int(max_int(map->tile_width, map->tile_height), 8, 64) : 16;
}

static inline pixel cel_pixel(const struct cel *cel, int x, int y) {
    return *image_at(cel->image, cel->source.x + x, cel->source.y + y);
}

/* A still tile without marks that shows the part of `source` that lies within the image. */
struct tile *tile_create(struct scope *scope, const struct image *image, struct rect source);
