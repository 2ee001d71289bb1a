#include "api/maps/ldtk/world.h"

#include "api/maps/world/join.h"

#include <stdlib.h>

enum layout {
    LINEAR_HORIZONTAL, /* also where a project is too old to have a layout */
    LINEAR_VERTICAL,
    FREE,
    GRID_VANIA
};

enum {
    SPACING = 64 /* between worlds and depths; a multiple of the usual grids */
};

static int compare_groups(const struct level_place *a, const struct level_place *b) {
    if (a->world.at != b->world.at)
        return a->world.at < b->world.at ? -1 : 1;
    return (a->depth > b->depth) - (a->depth < b->depth);
}

static int compare_places(const void *left, const void *right) {
    const struct level_place *a = left, *b = right;
    int order = compare_groups(a, b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Puts the levels of one world and depth at the left edge, from `top` down. Returns their size. */
static struct point lay_out_group(struct scope *scope, struct level_places group, double top) {
    static const char *const layouts[] = {"LinearHorizontal", "LinearVertical", "Free", "GridVania",
                                          NULL};
    enum layout layout = view_choice(view_optional(group.items->world, "worldLayout"), layouts);
    struct point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY}, next = {0};
    vector_each (place, &group) {
        struct point at = layout < FREE
                              ? next
                              : (struct point){floor_int(ldtk_number(place->level, "worldX", 0)),
                                               floor_int(ldtk_number(place->level, "worldY", 0))};
        struct point end = {at.x + ldtk_length(scope, place->level, "pxWid"),
                            at.y + ldtk_length(scope, place->level, "pxHei")};
        next = layout == LINEAR_VERTICAL ? (struct point){0, end.y} : (struct point){end.x, 0};
        low = (struct point){fmin(low.x, at.x), fmin(low.y, at.y)};
        high = (struct point){fmax(high.x, end.x), fmax(high.y, end.y)};
        place->corner = at;
    }
    vector_each (place, &group)
        place->corner = (struct point){place->corner.x - low.x, place->corner.y - low.y + top};
    return (struct point){high.x - low.x, high.y - low.y};
}

void ldtk_lay_out(const struct project *project, struct level_places *places) {
    vector_each (place, places)
        place->depth = floor_int(ldtk_number(place->level, "worldDepth", 0));
    qsort(places->items, places->count, sizeof *places->items, compare_places);
    double width = 0, height = 0;
    for (size_t start = 0, end = 0; start < places->count; start = end) {
        while (end < places->count && !compare_groups(&places->items[start], &places->items[end]))
            end++;
        double top = start ? (ceil(height / SPACING) + 1) * SPACING : 0;
        struct point size = lay_out_group(
            project->scope, (struct level_places){places->items + start, end - start}, top);
        width = fmax(width, size.x);
        height = top + size.y;
    }
    world_check_size(project->scope, width, height, project->place);
}
