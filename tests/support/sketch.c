#include "tests/support/sketch.h"

#include <stdlib.h>
#include <string.h>

static const char symbols[] = SKETCH_SYMBOLS;

static pixel water_of(const struct sketch *sketch, bool crest) {
    return (sketch->water ? sketch->water : SKETCH_BLUE) + (crest ? rgba(10, 10, 10, 0) : 0);
}

static pixel color_of(const struct sketch *sketch, char symbol, int x, int y) {
    const pixel water = water_of(sketch, (x + 2 * y) % 8 == 0), wood = rgba(150, 100, 50, 255);
    const pixel land = sketch->land ? sketch->land : rgba(70, 160, 60, 255);
    const char *banks = "[]^_(){}", *bank = strchr(banks, symbol);
    if (bank) {
        int side = (int)(bank - banks), across = side & 2 ? y : x, along = side & 2 ? x : y;
        bool wet = (across >= 5 + along * 7 % 5) != (side & 1);
        return wet ? (side < 4 ? water : 0) : land;
    }
    switch (symbol) {
    case '.':
        return land;
    case '=':
        return y >= 4 && y < 12 ? wood : 0;
    case 'T':
        return y >= 12 && x >= 8 ? water_of(sketch, false) : rgba(200, 40, 40, 255);
    case '|':
        return x >= 6 && x < 10 ? wood : 0;
    case 'o':
        return abs(x - 8) + abs(y - 8) < 5 ? rgba(30, 130, 50, 255) : 0;
    default:
        return water;
    }
}

static const char *or_else(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

static void add_layer(struct text *text, const char *name, const char *cells, const char *size) {
    text_add(text, "<layer name='%s' %s><data encoding='csv'>", name, size);
    for (; *cells; cells++)
        if (*cells != '/')
            text_add(text, "%d%s", *cells == ' ' ? 0 : (int)(strchr(symbols, *cells) - symbols) + 1,
                     cells[1] ? "," : "");
    text_add(text, "</data></layer>");
}

void sketch_add(const struct sketch *sketch) {
    const char *orientation = or_else(sketch->orientation, "orthogonal");
    bool square = strcmp(orientation, "orthogonal") == 0;
    double slope = strcmp(orientation, "hexagonal") == 0 ? 0.5 : 1;
    struct image *tiles = test_image((int)strlen(symbols) * SKETCH_TILE, SKETCH_TILE, 0);
    rect_each (x, y, image_rect(tiles))
        if (square || fabs(x % SKETCH_TILE - 7.5) * slope + fabs(y - 7.5) <= 8)
            *image_at(tiles, x, y) = color_of(sketch, symbols[x / SKETCH_TILE], x % SKETCH_TILE, y);
    test_add_image("tiles.png", tiles);

    const char *first = sketch->layers[0].cells;
    size_t columns = strcspn(first, "/");
    const char *size = scope_format(test_scope(), "width='%zu' height='%zu'", columns,
                                    (strlen(first) + 1) / (columns + 1));
    struct text layers = {.scope = test_scope()};
    for (size_t i = 0; i < COUNT(sketch->layers) && sketch->layers[i].cells; i++)
        add_layer(&layers, sketch->layers[i].name, sketch->layers[i].cells, size);
    test_add_text(
        "map.tmx",
        "<map orientation='%s' %s tilewidth='16' tileheight='16' staggeraxis='y' "
        "staggerindex='odd' hexsidelength='8' %s><tileset firstgid='1' name='art' "
        "tilewidth='16' tileheight='16'><image source='tiles.png'/>%s</tileset>%s%s</map>",
        orientation, size, or_else(sketch->attributes, ""), or_else(sketch->marks, ""),
        text_string(&layers), or_else(sketch->objects, ""));
}

const struct image *sketch_art(void) {
    return test_render_still("{'tilemap': 'map.tmx', 'water': false}");
}

const struct image *sketch_mask(const char *file, const char *where) {
    return test_render_still("{'tilemap': '%s', 'water': {%s%s}, 'output': {'show': 'mask'}}", file,
                             where ? "'where': " : "", or_else(where, ""));
}

struct image *sketch_water(const struct sketch *sketch) {
    const struct image *art = sketch_art();
    struct image *mask = test_image(art->width, art->height, PIXEL_BLACK);
    rect_each (x, y, image_rect(art))
        if (*image_at(art, x, y) == water_of(sketch, false) ||
            *image_at(art, x, y) == water_of(sketch, true))
            *image_at(mask, x, y) = PIXEL_WHITE;
    return mask;
}
