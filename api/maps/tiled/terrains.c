/* The three ways in which Tiled has said what ground a tile shows. */
#include "api/maps/tiled/terrains.h"

#include "render/base/text.h"

#include <stdlib.h>
#include <string.h>

/* A Wang id goes clockwise from the top edge, so edges are even and corners odd. */
enum {
    CORNERS = 4,
    WANG_PLACES = 8
};

static struct names names_of(struct tiled_reader *reader, const struct node *parent,
                             const char *kind) {
    struct names names = {0};
    node_each (child, parent, kind)
        vector_push(reader->scope, &names, node_string(child, "name", ""));
    return names;
}

static const char *name_at(const struct names *names, long index) {
    return index >= 0 && (size_t)index < names->count ? names->items[index] : NULL;
}

/* The next number of a list such as "0,,2,"; -1 for a gap. */
static long next_number(const char **list) {
    char *end = NULL;
    long number = strtol(*list, &end, 10);
    number = end == *list || number < 0 ? -1 : number;
    end += strspn(end, " \t\r\n");
    *list = end + (*end == ',');
    return number;
}

/* Adds the terrain of each of a tile's `count` corners or edges; NULL stands for none. */
static void marks_add_terrains(struct tiled_reader *reader, struct marks *marks,
                               const char *const *terrains, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t earlier = 0, same = 0;
        for (size_t j = 0; j < count; j++) {
            same += terrains[j] == terrains[i];
            earlier += terrains[j] == terrains[i] && j < i;
        }
        if (terrains[i] && !earlier)
            vector_push(reader->scope, marks, {MARK_TERRAIN, terrains[i], NULL, same < count});
    }
}

static void read_corners(struct tiled_reader *reader, const struct names *names, const char *list,
                         struct marks *marks) {
    const char *corners[CORNERS];
    for (int i = 0; i < CORNERS; i++)
        corners[i] = name_at(names, next_number(&list));
    marks_add_terrains(reader, marks, corners, CORNERS);
}

struct wang_set {
    struct names colors[2]; /* of edges, and of corners */
    bool used[2];
};

static struct wang_set read_wang_set(struct tiled_reader *reader, const struct node *node) {
    struct names colors = names_of(reader, node, "wangcolor");
    const char *type = node_string(node, "type", "mixed");
    if (colors.count)
        return (struct wang_set){{colors, colors},
                                 {strcmp(type, "corner") != 0, strcmp(type, "edge") != 0}};
    /* Before Tiled 1.5, edges and corners had colours of their own. */
    struct names edges = names_of(reader, node, "wangedgecolor");
    struct names corners = names_of(reader, node, "wangcornercolor");
    return (struct wang_set){{edges, corners}, {edges.count > 0, corners.count > 0}};
}

static void read_wang_id(struct tiled_reader *reader, const struct wang_set *set, const char *id,
                         struct marks *marks) {
    bool packed = strncmp(id, "0x", 2) == 0;
    unsigned long digits = packed ? strtoul(id, NULL, 16) : 0;
    const char *terrains[WANG_PLACES];
    size_t count = 0;
    for (int i = 0; i < WANG_PLACES; i++) {
        long color = packed ? (long)(digits >> (4 * i) & 15) : next_number(&id);
        if (set->used[i % 2])
            terrains[count++] = name_at(&set->colors[i % 2], color - 1);
    }
    marks_add_terrains(reader, marks, terrains, count);
}

void terrains_read(struct tiled_reader *reader, const struct node *tileset,
                   struct marks *(*marks_of)(struct tileset *, int64_t id), struct tileset *owner) {
    struct names names = names_of(reader, node_child(tileset, "terraintypes"), "terrain");
    node_each (tile, tileset, "tile") {
        struct marks *marks = marks_of(owner, tiled_length(tile, "id", -1, 0));
        if (marks)
            read_corners(reader, &names, node_string(tile, "terrain", ""), marks);
    }
    node_each (node, node_child(tileset, "wangsets"), "wangset") {
        struct wang_set set = read_wang_set(reader, node);
        node_each (tile, node, "wangtile") {
            struct marks *marks = marks_of(owner, tiled_length(tile, "tileid", -1, 0));
            if (marks)
                read_wang_id(reader, &set, node_require(tile, "wangid"), marks);
        }
    }
}
