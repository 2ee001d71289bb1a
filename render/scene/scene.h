/* All that decides a render, checked and with every file decoded. Lengths are map pixels. */
#pragma once

#include "render/scene/effect.h"
#include "render/scene/map.h"
#include "render/scene/track.h"

enum {
    MOST_BODIES = 32
};

struct sprite {
    const struct tile *tile;
    const struct tile *reflection; /* NULL casts none */
    int parent;                    /* an earlier sprite, or -1 */
    struct point at;               /* a child's is in its parent's pixels, from its anchor */
    struct point anchor;           /* as fractions of the tile's size */
    struct point scale;            /* a negative x flips it, children and all */
    bool upside_down;              /* its own picture alone */
    pixel tint;
    double height;
    double sway;               /* how far the top leans each way, in the tile's pixels */
    const struct track *track; /* or NULL; it takes the place of `at` */
    bool turns;                /* to face the way it goes */
    double submerged;          /* how far it sinks in water, in the tile's pixels */
    bool floats, ripples;
};

enum selector_kind {
    SELECT_LAYER,
    SELECT_MARK,
    SELECT_OBJECTS,
    SELECT_TILES,
    SELECT_COLORS,
    SELECT_AT,
    SELECT_MASK,
    SELECT_RECT,
    SELECT_POLYGON,
    SELECT_AUTO,
};

struct mark_set;

/* One way of saying where water is. */
/* What it means if a selector picks nothing. */
enum selector_miss {
    MISS_FAILS,
    MISS_SKIPS,
    MISS_FINDS, /* it is skipped, but if its whole list picks nothing, it stands for "auto" */
};

struct selector {
    enum selector_kind kind;
    bool negated; /* it takes its water away from the selectors before it */
    enum selector_miss miss;
    struct place place;
    enum mark_kind mark;
    const char *name;
    const struct mark_set *any_of; /* or NULL: several names to match instead of `name` */
    const double *numbers;         /* coordinates, tiles' ids or colours */
    size_t count;
    const struct image *mask;
    const char *mask_path; /* as the scene has it */
};

VECTOR_TYPE(selectors, struct selector);

struct flow;

struct body {
    struct selectors where; /* in order; with none, the water is found */
    struct selectors falls; /* likewise */
    bool has_still_falls;   /* the effect is off, so their art is left alone */
    struct settings settings;
    const struct flow *flow; /* NULL if the effect is off */
};

struct lamp {
    struct point at;
    double radius;
    pixel color;
};

/* As the effect's header lists them. */
enum light_time {
    LIGHT_DAY,
    LIGHT_DUSK,
    LIGHT_NIGHT,
};

/* All zeros changes nothing. */
struct light {
    enum light_time time;
    VECTOR(struct lamp) lamps;
};

enum show {
    SHOW_ALL,
    SHOW_WATER,
    SHOW_MASK,
    SHOW_FLOW,
};

enum format {
    FORMAT_APNG,
    FORMAT_PNG,
    FORMAT_GIF,
    FORMAT_WEBP,
    FORMAT_WEBM,
    FORMAT_SHEET,
    FORMAT_FRAMES,
};

/* Opaque, and each once. */
VECTOR_TYPE(colors, pixel);

enum {
    MOST_PALETTE_COLORS = 65536
};

struct output {
    enum format format;
    const char *name; /* of the files in a zip */
    int frames;       /* in the loop, even where a still is asked for */
    double fps;
    double time;
    bool loop, tileable;
    bool interactive;    /* a game draws it, and may splash anywhere */
    struct point repeat; /* not 0: the patterns alone repeat, at this distance */
    double scale;
    bool smooth; /* shade every output pixel, even at a whole scale */
    struct rect region;
    struct point pan; /* in pixels a second */
    enum show show;
    bool small;
    int quality;           /* 1 to 100 if the result is lossy, or else 0 */
    struct colors palette; /* none: any colour */
    bool own_palette;      /* the map's */
    size_t max_bytes;      /* 0: any size */
};

struct waters;

struct scene {
    const struct map *map;
    VECTOR(struct sprite) sprites;
    VECTOR(struct body) bodies;
    struct light light;
    struct output output;
    uint32_t seed;
    const struct waters *waters; /* found as the scene is read, since its styles depend on them */
};
