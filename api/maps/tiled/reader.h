/* The state of one reading of a Tiled map or world, its files, and values as Tiled writes them. */
#pragma once

#include "api/files/bundle.h"
#include "api/files/index.h"
#include "api/files/node.h"
#include "api/maps/tiled/grid.h"
#include "render/scene/map.h"

/* The top bits of a tile's global id. */
#define GID_FLIP_X 0x80000000U
#define GID_FLIP_Y 0x40000000U
#define GID_TRANSPOSE 0x20000000U
#define GID_TURN_60 GID_TRANSPOSE /* on hexagonal maps */
#define GID_TURN_120 0x10000000U
#define GID_NUMBER 0x0fffffffU

/* The most that a length or a count in a file may be, so that sums of them fit an int. */
enum {
    LONGEST_LENGTH = 1 << 24
};

struct tileset;

/* The tilesets of a map or a template, by rising first id. */
struct tileset_range {
    uint32_t first_gid;
    struct tileset *tileset;
};

VECTOR_TYPE(tilesets, struct tileset_range);

struct tiled_reader {
    struct scope *scope;
    struct bundle *bundle;
    const char *path; /* of the map */
    struct map *map;
    struct grid grid;
    struct tilesets tilesets;
    struct index *tileset_files, *template_files, *made_images;
    struct index *types; /* the project's classes and enums; NULL until one is asked for */
    bool is_world;       /* it reads several maps, which share the tilesets that are alike */
    bool renumbers; /* it is past a world's first map, so new tilesets get ids from `next_id` */
    int next_id;
    double tile_count, made_pixels;
    double tree_memory; /* the bytes that all files take, parsed */
};

/* Counts things about to be made against the limit on tiles, which holds for the whole map. */
void tiled_count_tiles(struct tiled_reader *reader, double count, const struct node *node);
/* The root of the file that `node` names in `key`, which must be a <`root_name`>. */
const struct node *tiled_open(struct tiled_reader *reader, const struct node *node, const char *key,
                              const char *root_name);
/* The root of a file in either syntax, which must be a <`name`>. */
const struct node *tiled_parse(struct tiled_reader *reader, const struct file *file,
                               const char *name);
/* A `fallback` below `low` makes the attribute required. */
int tiled_length(const struct node *node, const char *key, int fallback, int low);
bool tiled_flag(const struct node *node, const char *key, bool fallback);
pixel tiled_color(const struct node *node, const char *key, pixel fallback);
uint32_t tiled_gid(const struct node *node);
