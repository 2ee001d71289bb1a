/* Tilesets, read lazily: a file is opened, and a tile made, when the map first uses it. */
#include "api/maps/tiled/tileset.h"

#include "api/maps/tiled/images.h"
#include "api/maps/tiled/terrains.h"

#include <stdlib.h>
#include <string.h>

struct slot {
    const struct node *node; /* the <tile>, or NULL */
    const struct node *old;  /* its properties in JSON before Tiled 1.2, or NULL */
    struct marks marks;      /* its terrains */
    struct brush brush;      /* its tile is NULL until it is used */
};

struct tileset {
    struct tiled_reader *reader;
    const struct node *node;   /* until loaded, perhaps only a reference to a file */
    int first_id;              /* in the map; -1 if only a template uses the set */
    const struct image *sheet; /* NULL for a collection of images */
    int tile_width, tile_height, margin, spacing, columns;
    struct brush placing;
    struct owner owner;
    struct marks marks;
    struct slot **slots; /* by id; NULL until loaded */
    int64_t slot_count;
};

/* NULL for an id past the set's end. */
static struct slot *slot_of(struct tileset *set, int64_t id) {
    if (id >= set->slot_count)
        return NULL;
    if (!set->slots[id])
        set->slots[id] = NEW(set->reader->scope, struct slot, 1);
    return set->slots[id];
}

static struct marks *marks_of(struct tileset *set, int64_t id) {
    struct slot *slot = slot_of(set, id);
    return slot ? &slot->marks : NULL;
}

static struct brush read_placing(const struct grid *grid, const struct node *node) {
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    int alignment = node_choice(node, "objectalignment", alignments) - 1;
    int column = alignment < 0 ? grid->orientation == ISOMETRIC : alignment % 3,
        row = alignment < 0 ? 2 : alignment / 3;
    const struct node *offset = node_child(node, "tileoffset");
    return (struct brush){
        .offset = {node_number(offset, "x", 0), node_number(offset, "y", 0)},
        .anchor = {column / 2.0, row / 2.0},
        .fits_grid = node_choice(node, "tilerendersize", (const char *[]){"tile", "grid", NULL}),
        .keeps_aspect =
            node_choice(node, "fillmode", (const char *[]){"stretch", "preserve-aspect-fit", NULL}),
    };
}

static int tiles_along(const struct tileset *set, int length, int tile_length) {
    return max_int(length - set->margin + set->spacing, 0) / (tile_length + set->spacing);
}

/* Like Tiled, trusts the image over the `columns` and `tilecount` in the file. */
static void load_sheet(struct tileset *set, const struct node *image) {
    set->tile_width = tiled_length(set->node, "tilewidth", 0, 1);
    set->tile_height = tiled_length(set->node, "tileheight", 0, 1);
    set->margin = tiled_length(set->node, "margin", 0, 0);
    set->spacing = tiled_length(set->node, "spacing", 0, 0);
    set->sheet = image_read(set->reader, image);
    set->columns = tiles_along(set, set->sheet->width, set->tile_width);
    set->slot_count =
        (int64_t)set->columns * tiles_along(set, set->sheet->height, set->tile_height);
}

static void load(struct tileset *set) {
    struct tiled_reader *reader = set->reader;
    if (node_string(set->node, "source", NULL))
        set->node = tiled_open(reader, set->node, "source", "tileset");
    set->owner = (struct owner){{set->node}};
    set->placing = read_placing(&reader->grid, set->node);
    marks_add(reader, &set->marks, MARK_TILESET, node_string(set->node, "name", ""));
    const struct node *image = image_of(set->node);
    if (image) {
        load_sheet(set, image);
        image_mark(reader, &set->marks, image);
    } else {
        node_each (tile, set->node, "tile")
            set->slot_count = max_int((int)set->slot_count, tiled_length(tile, "id", -1, 0) + 1);
    }
    tiled_count_tiles(reader, (double)set->slot_count, set->node);
    if (reader->renumbers && set->first_id >= 0)
        set->first_id = reader->next_id;
    reader->next_id = max_int(reader->next_id, set->first_id + (int)set->slot_count);
    set->slots = NEW(reader->scope, struct slot *, (size_t)set->slot_count);
    node_each (tile, set->node, "tile") {
        struct slot *slot = slot_of(set, tiled_length(tile, "id", -1, 0));
        if (slot)
            slot->node = tile;
    }
    node_each (old, set->node, "tileproperties") {
        struct slot *slot = slot_of(set, tiled_length(old, "id", -1, 0));
        if (slot)
            slot->old = old;
    }
    terrains_read(reader, set->node, marks_of, set);
}

/* The tile's own picture, without animation or marks. NULL if the set has no such tile. */
static struct tile *cut_tile(struct tileset *set, int id) {
    struct tiled_reader *reader = set->reader;
    const struct slot *slot = slot_of(set, id);
    if (slot && set->sheet)
        return tile_create(
            reader->scope, set->sheet,
            (struct rect){set->margin + id % set->columns * (set->tile_width + set->spacing),
                          set->margin + id / set->columns * (set->tile_height + set->spacing),
                          set->tile_width, set->tile_height});
    const struct node *source = slot ? image_of(slot->node) : NULL;
    if (!source)
        return NULL;
    const struct image *image = image_read(reader, source);
    return tile_create(reader->scope, image,
                       (struct rect){tiled_length(slot->node, "x", 0, 0),
                                     tiled_length(slot->node, "y", 0, 0),
                                     tiled_length(slot->node, "width", image->width, 1),
                                     tiled_length(slot->node, "height", image->height, 1)});
}

struct tile_frame {
    int id; /* of a tile in the same set */
    double seconds;
};

VECTOR_TYPE(tile_frames, struct tile_frame);

static int number_of(const struct node *property) {
    return (int)clamp((double)strtol(property_value(property), NULL, 10), 0, LONGEST_LENGTH);
}

/* The Mana World's convention, with delays in hundredths of a second. */
static struct tile_frames from_properties(struct scope *scope, const struct node *tile) {
    struct index *properties = index_create(scope);
    node_each (property, node_child(tile, "properties"), "property")
        index_set(properties, node_string(property, "name", ""), (void *)property);
    for (struct tile_frames frames = {0};;) {
        const struct node *id =
            index_get(properties, scope_format(scope, "animation-frame%zu", frames.count));
        const struct node *delay =
            index_get(properties, scope_format(scope, "animation-delay%zu", frames.count));
        if (!id || !delay)
            return frames;
        vector_push(scope, &frames, {number_of(id), number_of(delay) / 100.0});
    }
}

/* Empty for a <tile> that is still. */
static struct tile_frames tile_frames_read(struct scope *scope, const struct node *tile) {
    /* Tiled plays the properties of XML alone, and a tile from JSON always has this node. */
    const struct node *animation = node_child(tile, "animation");
    if (!animation)
        return from_properties(scope, tile);
    struct tile_frames frames = {0};
    node_each (frame, animation, "frame")
        vector_push(scope, &frames,
                    {tiled_length(frame, "tileid", -1, 0),
                     (double)node_integer(frame, "duration", 0, 0, INT32_MAX) / 1000});
    return frames;
}

static void animate(struct tileset *set, struct tile *tile, const struct node *node) {
    struct scope *scratch = scope_create_child(set->reader->scope);
    struct tile_frames frames = tile_frames_read(scratch, node);
    VECTOR(struct cel) cels = {0};
    double seconds = 0;
    vector_each (frame, &frames) {
        const struct tile *still = cut_tile(set, frame->id);
        struct cel cel =
            still ? cel_fit(set->reader, still->cels[0], tile, set->placing.keeps_aspect, node)
                  : (struct cel){.image = tile->cels->image};
        cel.seconds = frame->seconds;
        seconds += cel.seconds;
        vector_push(set->reader->scope, &cels, cel);
    }
    scope_destroy(scratch);
    if (cels.count) {
        tile->cels = cels.items;
        tile->cel_count = seconds > 0 ? (int)cels.count : 1;
    }
}

static const struct brush *make_brush(struct tileset *set, int id, const struct node *user) {
    struct tiled_reader *reader = set->reader;
    struct tile *tile = cut_tile(set, id);
    if (!tile)
        return NULL;
    struct slot *slot = set->slots[id];
    tile->id = set->first_id >= 0 ? set->first_id + id : -1;
    tile->marks = slot->marks;
    marks_extend(reader, &tile->marks, &set->marks, user);
    if (!set->sheet)
        image_mark(reader, &tile->marks, image_of(slot->node));
    slot->brush = set->placing;
    slot->brush.owner = (struct owner){{slot->node, slot->old}, &set->owner};
    marks_read(reader, &tile->marks, &slot->brush.owner);
    if (slot->node)
        animate(set, tile, slot->node);
    slot->brush.tile = tile;
    return &slot->brush;
}

/* The tree's own limit on depth bounds this. NOLINTNEXTLINE(misc-no-recursion) */
static void describe(struct text *text, const struct node *node) {
    text_add(text, "<%s", node->name);
    for (const char **pair = node->attributes; pair && *pair; pair += 2)
        if (strcmp(pair[0], "firstgid") != 0)
            text_add(text, " %s=%zu:%s", pair[0], strlen(pair[1]), pair[1]);
    text_add(text, " %zu:%s", strlen(node->text), node->text);
    for (const struct node *child = node->first_child; child; child = child->next)
        describe(text, child);
    text_add(text, ">");
}

/*
 * A file that maps and templates name is one tileset, and so are the copies of one that a world's
 * maps embed. NULL for a tileset that is not shared.
 */
static const char *sharing_key(const struct tiled_reader *reader, const struct node *node) {
    const char *source = node_string(node, "source", NULL);
    if (!source && !reader->is_world)
        return NULL;
    struct text key = {.scope = reader->scope};
    text_add(&key, "%d %s", reader->grid.orientation == ISOMETRIC, /* it moves objects' anchors */
             source ? path_resolve(reader->scope, node->place.file, source)
                    : path_folder(reader->scope, node->place.file));
    if (!source)
        describe(&key, node);
    return key.data;
}

static struct tileset *tileset_of(struct tiled_reader *reader, const struct node *node,
                                  int first_id) {
    const char *key = sharing_key(reader, node);
    struct tileset *set = key ? index_get(reader->tileset_files, key) : NULL;
    if (set)
        return set;
    set = NEW(reader->scope, struct tileset, 1);
    *set = (struct tileset){.reader = reader, .node = node, .first_id = first_id};
    if (key)
        index_set(reader->tileset_files, key, set);
    return set;
}

static int compare_ranges(const void *a, const void *b) {
    const struct tileset_range *first = a, *second = b;
    if (first->first_gid != second->first_gid)
        return first->first_gid < second->first_gid ? -1 : 1;
    return first->tileset->node->place.line - second->tileset->node->place.line;
}

struct tilesets tilesets_read(struct tiled_reader *reader, const struct node *parent) {
    struct tilesets sets = {0};
    node_each (node, parent, "tileset") {
        int first_gid = (int)node_integer(node, "firstgid", -1, 0, GID_NUMBER);
        struct tileset *set = tileset_of(reader, node, node_is(parent, "map") ? first_gid : -1);
        vector_push(reader->scope, &sets, {(uint32_t)first_gid, set});
    }
    if (sets.count)
        qsort(sets.items, sets.count, sizeof *sets.items, compare_ranges);
    return sets;
}

const struct brush *tilesets_find(const struct tilesets *tilesets, uint32_t gid,
                                  const struct node *user) {
    gid &= GID_NUMBER;
    size_t low = 0;
    for (size_t high = tilesets->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (tilesets->items[middle].first_gid <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        fail_at(user->scope, ERROR_BAD_MAP, user->place,
                "This uses tile %u, which belongs to no tileset. Add its tileset to the map.", gid);
    struct tileset *set = tilesets->items[low - 1].tileset;
    if (!set->slots)
        load(set);
    int id = (int)(gid - tilesets->items[low - 1].first_gid);
    const struct slot *slot = slot_of(set, id);
    return slot && slot->brush.tile ? &slot->brush : make_brush(set, id, user);
}

uint32_t tilesets_end(const struct tilesets *tilesets) {
    if (!tilesets->count)
        return 1;
    const struct tileset_range *last = &tilesets->items[tilesets->count - 1];
    struct tileset *set = last->tileset;
    if (!set->slots)
        load(set);
    /* Tiled keeps the ids of tiles that the image has lost. */
    int count = max_int((int)set->slot_count, tiled_length(set->node, "tilecount", 0, 0));
    node_each (tile, set->node, "tile")
        count = max_int(count, tiled_length(tile, "id", -1, 0) + 1);
    return last->first_gid + (uint32_t)max_int(count, 1);
}
