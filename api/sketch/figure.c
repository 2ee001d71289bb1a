#include "api/sketch/plants.h"
#include "api/sketch/sketch.h"

#include <string.h>

static const struct figure_spec {
    const char *name;
    struct drawing (*grow)(struct scope *); /* or NULL for the cels in art/NAME.txt */
    int foot;                               /* rows below the anchor */
    double sway;
    bool no_outline; /* too thin for an outline */
    bool floats;
} specs[] = {
    {"tree", grow_tree, .foot = 2, .sway = 1.5},
    {"maple", grow_maple, .foot = 2, .sway = 1.5},
    {"pine", grow_pine, .foot = 2, .sway = 1},
    {"bush", grow_bush, .foot = 3},
    {"rock", .foot = 2},
    {"reeds", .foot = 1, .sway = 1.5, .no_outline = true},
    {"duck", .foot = 2, .floats = true},
    {"boat", .foot = 2, .floats = true},
};

static const struct {
    const char *suffix;
    int divisor;
} sizes[] = {{"", 1}, {"_small", 2}, {"_tiny", 4}};

/* Four cels fit the default loop of two seconds. */
#define CEL_SECONDS 0.5

static struct drawings draw_cels(struct scope *scope, const struct figure_spec *spec, int divisor) {
    if (!spec->grow)
        return drawings_load(scope, spec->name, divisor);
    struct drawing grown = spec->grow(scope);
    struct drawings pictures = {0};
    vector_push(scope, &pictures, drawing_shrink(scope, &grown, divisor));
    return pictures;
}

static struct tile *draw_tile(struct scope *scope, const struct figure_spec *spec, int divisor) {
    struct drawings pictures = draw_cels(scope, spec, divisor);
    struct cel *cels = NEW(scope, struct cel, pictures.count);
    struct tile *tile = NEW(scope, struct tile, 1);
    *tile = (struct tile){.cels = cels, .id = -1};
    vector_each (picture, &pictures) {
        struct drawing art = spec->no_outline ? *picture : drawing_outline(scope, picture);
        cels[tile->cel_count++] =
            (struct cel){drawing_image(scope, &art), drawing_rect(&art), .seconds = CEL_SECONDS};
        tile->width = max_int(tile->width, art.width);
        tile->height = max_int(tile->height, art.height);
    }
    return tile;
}

static struct figure *draw_figure(struct scope *scope, const struct figure_spec *spec,
                                  int divisor) {
    const struct tile *tile = draw_tile(scope, spec, divisor);
    /* Whole pixels, so that a figure at a whole position stays on the pixel grid. */
    int foot = spec->foot / divisor, middle = tile->width / 2;
    struct figure *figure = NEW(scope, struct figure, 1);
    *figure = (struct figure){
        .tile = tile,
        .anchor = {(double)middle / tile->width, 1 - (double)foot / tile->height},
        .sway = spec->sway / divisor,
        .submerged = foot,
        .floats = spec->floats,
        .reflects = true,
    };
    return figure;
}

const struct figure *figure_create(struct scope *scope, const char *name) {
    for (size_t i = 0; i < COUNT(specs); i++) {
        size_t length = strlen(specs[i].name);
        if (strncmp(name, specs[i].name, length) != 0)
            continue;
        for (size_t size = 0; size < COUNT(sizes); size++)
            if (strcmp(name + length, sizes[size].suffix) == 0)
                return draw_figure(scope, &specs[i], sizes[size].divisor);
    }
    return NULL;
}

struct names figure_names(struct scope *scope) {
    struct names names = {0};
    for (size_t size = 0; size < COUNT(sizes); size++)
        for (size_t i = 0; i < COUNT(specs); i++)
            names_add(scope, &names,
                      scope_format(scope, "%s%s", specs[i].name, sizes[size].suffix));
    return names;
}
