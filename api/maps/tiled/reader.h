/* What the parts of the Tiled reader share. */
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

#define PROJECT_EXTENSION ".tiled-project"

struct tileset;

/* Where a thing's class and properties are written. The nearest of each name counts. */
struct owner {
    const struct node *nodes[4]; /* nearest first, as in object, template, tile; or NULL */
    const struct owner *outer;   /* the group or tileset around it, whose class counts too */
};

/* The tilesets of a map or a template, by rising first id. */
struct tilesets {
    struct tileset_range {
        uint32_t first_gid;
        struct tileset *tileset;
    } * items;
    size_t count, capacity;
};

/* A tile, with what its set says about placing it. */
struct brush {
    const struct tile *tile;
    struct point offset;
    struct point anchor; /* of an object, in parts of its size from the top left corner */
    bool fits_grid, keeps_aspect;
    struct owner owner; /* of the tile: two nodes at most */
};

/* What a layer and the groups around it do to its contents. */
struct appearance {
    struct point offset;
    double tint[4], opacity;
    bool tinted;
    bool hidden;
    enum blend_mode mode;
};

/* A tile layer's global ids. */
struct cells {
    struct rect rect; /* the columns and rows that `gids` holds */
    struct rect used; /* as much as the layer adds to an infinite map */
    uint32_t *gids;
};

/* A layer or a group, with all that the groups around it pass down. */
struct member {
    const struct node *node;
    const struct layer_type *type; /* NULL for a group */
    struct appearance appearance;
    struct marks marks; /* of a group, only the names */
    struct cells cells;
    const struct image *image; /* of an image layer, or NULL */
};

struct members {
    struct member *items;
    size_t count, capacity;
};

struct tiled_reader {
    struct scope *scope;
    struct bundle *bundle;
    const char *path; /* of the map */
    struct map *map;
    struct grid grid;
    struct tilesets tilesets;
    struct index *tileset_files, *template_files, *made_images;
    struct index *types; /* the project's classes and enums; NULL until one is asked for */
    double spent, made_pixels;
    double tree_memory; /* the bytes that all files take, parsed */
};

/* values.c */

/* Counts things about to be made against the limit on tiles, which holds for the whole map. */
void tiled_spend(struct tiled_reader *reader, double count, const struct node *node);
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

/* images.c */

/* The <image> of `parent`, or NULL if it has none that names or holds a picture. */
const struct node *image_of(const struct node *parent);
/* The picture of an <image>, with its `trans` colour cleared. */
const struct image *image_read(struct tiled_reader *reader, const struct node *image);
/* Adds the name of its file, if it has one. */
void image_mark(struct tiled_reader *reader, struct marks *marks, const struct node *image);
/* A frame of an animation, brought to the size of the tile that plays it. */
struct cel cel_fit(struct tiled_reader *reader, struct cel cel, const struct tile *tile,
                   bool keeps_aspect, const struct node *user);

/* data.c */

/* Decodes a <layer> into `scope`. */
struct cells data_read(struct tiled_reader *reader, struct scope *scope, const struct node *layer);

/* marks.c */

/* Does nothing for a name that is NULL or empty. */
void marks_add(struct tiled_reader *reader, struct marks *marks, enum mark_kind kind,
               const char *name);
void marks_extend(struct tiled_reader *reader, struct marks *marks, const struct marks *more,
                  const struct node *node);
/* Whether the node itself has a class or properties. Accepts NULL. */
bool has_marks(const struct node *node);
/* Adds classes and properties. */
void marks_read(struct tiled_reader *reader, struct marks *marks, const struct owner *owner);
/* Adds the terrain of each of a tile's `count` corners or edges; NULL stands for none. */
void marks_add_terrains(struct tiled_reader *reader, struct marks *marks,
                        const char *const *terrains, size_t count);

/* properties.c */

/* The project's <propertytype> of that name, or NULL. Those of classes have <properties>. */
const struct node *property_type(struct tiled_reader *reader, const char *name);
const char *property_value(const struct node *property);
/* Adds the <properties> of each of `owners`, less those whose name an earlier one has. */
void properties_read(struct tiled_reader *reader, struct marks *marks,
                     const struct node *const *owners, size_t count);

/* terrains.c */

/* Marks the tiles of a <tileset>. `marks_of` gives a tile's marks, or NULL for an unknown id. */
void terrains_read(struct tiled_reader *reader, const struct node *tileset,
                   struct marks *(*marks_of)(struct tileset *, int64_t id), struct tileset *owner);

/* animation.c */

struct tile_frames {
    struct tile_frame {
        int id; /* of a tile in the same set */
        double seconds;
    } * items;
    size_t count, capacity;
};

/* Empty for a <tile> that is still. */
struct tile_frames tile_frames_read(struct scope *scope, const struct node *tile);

/* tileset.c */

/* The <tileset> children of `parent`. Their files are opened when a tile of theirs is first used.
 */
struct tilesets tilesets_read(struct tiled_reader *reader, const struct node *parent);
/*
 * NULL for a tile that its set has lost, as when the image shrinks. Like Tiled, fails at `user` if
 * the id lies before every set.
 */
const struct brush *tilesets_find(const struct tilesets *tilesets, uint32_t gid,
                                  const struct node *user);

/* place.c */

/* Draws the brush, flipped as `gid` says, into a box of `size` whose bottom left corner is (0, 0).
 */
struct transform brush_transform(const struct grid *grid, const struct brush *brush, uint32_t gid,
                                 struct point size);
struct item tiled_item(const struct tile *tile, struct transform to_map,
                       const struct appearance *appearance, double opacity);
/* Adds the item, moved to whole pixels if it is neither scaled nor slanted. */
void layer_place(struct tiled_reader *reader, struct layer *layer, struct item item);

/* canvas.c */

/* The part of Tiled's view that its export shows. Every layer's cells and image must be read. */
struct rect canvas_of(const struct grid *grid, const struct members *layers);

/* cells.c, objects.c, picture.c: the contents of each kind of layer */

void cells_read(struct tiled_reader *reader, const struct member *member, struct layer *layer);
void objects_read(struct tiled_reader *reader, const struct member *member, struct layer *layer);
void picture_read(struct tiled_reader *reader, const struct member *member, struct layer *layer);
