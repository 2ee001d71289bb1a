/* An LDtk project's definitions, and values as LDtk writes them. */
#pragma once

#include "api/files/json_view.h"
#include "render/base/table.h"
#include "render/scene/map.h"

/* Lasts over all the levels that are tried, and so do the tiles that it holds. */
struct project {
    struct scope *scope;
    struct bundle *bundle;
    struct place place; /* every path in a level is relative to this */
    struct json_view root;
    struct table layers, entities, tilesets; /* their definitions, by uid */
    struct table atlases, palettes;          /* made as they are met */
    double art;                              /* pixels that the reader has made itself */
    double tiles, cells; /* in the level being read, or in all of a world so far */
    double memory;       /* bytes, as `ldtk_each` counts them */
};

static inline double ldtk_number(struct json_view object, const char *key, double fallback) {
    return view_number(view_key(object, key), fallback);
}

/* `view_each` for a list whose items each take memory, which the limit "tree" bounds. */
#define ldtk_each(item, project, list)                                                             \
    for (struct json_view item = view_first(list); item.at && ldtk_count_item(project);            \
         item = view_next(item))
/* True, unless it fails. */
bool ldtk_count_item(struct project *project);
/* Fails unless the key holds a number from 1 to the longest side of a map. */
int ldtk_length(struct scope *scope, struct json_view object, const char *key);
pixel ldtk_color(struct scope *scope, struct json_view value, pixel fallback);
struct table ldtk_definitions(struct project *project, struct json_view list);
/* Absent if there is none of that uid. */
struct json_view ldtk_definition(const struct table *definitions, struct json_view uid);
/* A transparent image that counts towards the project's art. */
struct image *ldtk_image(struct project *project, struct scope *scope, double width, double height);
