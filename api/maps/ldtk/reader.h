/* What the parts of the LDtk reader share. */
#pragma once

#include "api/files/skim.h"
#include "render/base/table.h"
#include "render/scene/map.h"

/* Lasts over all the levels that are tried, and so do the tiles that it holds. */
struct project {
    struct scope *scope;
    struct bundle *bundle;
    struct place place; /* every path in a level is relative to this */
    struct skim root;
    struct table layers, entities, tilesets; /* their definitions, by uid */
    struct table atlases, palettes;          /* made as they are met */
    double art;                              /* pixels that the reader has made itself */
    double memory;                           /* bytes, as `ldtk_each` counts them */
};

struct level {
    struct scope *scope; /* owns the map; is destroyed if the level is passed over */
    struct project *project;
    struct map *map;
    double tiles, cells; /* so far */
};

/* A layer while it is read. */
struct sheet {
    struct level *level;
    struct skim json, definition;
    struct layer layer;
    int grid;
    struct point offset;
    double opacity;
};

static inline double ldtk_number(struct skim object, const char *key, double fallback) {
    return skim_number(skim_key(object, key), fallback);
}

static inline pixel ldtk_tint(double opacity) {
    return with_alpha(PIXEL_WHITE, (int)(clamp(opacity, 0, 1) * 255 + 0.5));
}

/* level.c */
struct map *ldtk_read_level(struct scope *scope, struct project *project, struct skim json);
void ldtk_add_item(struct level *level, struct layer *layer, struct item item);
void ldtk_add_box(struct sheet *sheet, struct point corner, struct point size, struct marks marks);

/* values.c */
/* `skim_each` for a list whose items each take memory, which the limit "tree" bounds. */
#define ldtk_each(item, project, list)                                                             \
    for (struct skim item = skim_first(list); item.at && ldtk_spend(project);                      \
         item = skim_next(item))
/* True, unless it fails. */
bool ldtk_spend(struct project *project);
/* Fails unless the key holds a number from 1 to the longest side of a map. */
int ldtk_length(struct scope *scope, struct skim object, const char *key);
pixel ldtk_color(struct scope *scope, struct skim value, pixel fallback);
struct table ldtk_definitions(struct project *project, struct skim list);
/* Absent if there is none of that uid. */
struct skim ldtk_definition(const struct table *definitions, struct skim uid);
/* A transparent image that counts towards the project's art. */
struct image *ldtk_image(struct project *project, struct scope *scope, double width, double height);

/* tiles.c */
struct atlas {
    const struct image *image;
    int size, spacing, padding, columns;
    struct marks marks;
    struct table tags;  /* the marks of tagged tiles, by id */
    struct table tiles; /* by their place in the image */
};

/* NULL for a tileset that has no image of its own, such as the editor's icons. */
struct atlas *ldtk_atlas(struct project *project, struct skim uid);
/* The marks of the tile at that place in the image. */
struct marks ldtk_atlas_marks(const struct atlas *atlas, int x, int y);
/* False if the layer has no atlas. */
bool ldtk_read_tiles(struct sheet *sheet);

/* intgrid.c */
void ldtk_read_intgrid(struct sheet *sheet, bool drawn);

/* entities.c */
void ldtk_read_entities(struct sheet *sheet);
