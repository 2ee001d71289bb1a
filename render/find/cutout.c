#include "render/find/cutout.h"

#include "render/find/shades.h"
#include "render/water/flood.h"

/* Shares of a tile. */
#define MOSTLY_GROUND 0.7 /* of its area */
#define LEAST_BORDER                                                                               \
    0.3 /* of its border: an object's own outline may use a colour of the ground                   \
         */

enum {
    PLAIN_RANGE = 48 /* of brightness */
};

enum {
    THING,
    LIKE_GROUND,
    GROUND
};

static struct rect area_of(const struct cel *cel) {
    return (struct rect){0, 0, cel->source.width, cel->source.height};
}

struct ground ground_create(struct scope *scope) {
    return (struct ground){{.scope = scope}, {.scope = scope}};
}

/* Paving is not, and walls are built of the same stone. */
static bool is_plain(const struct tile *tile) {
    int darkest = 255, lightest = 0;
    rect_each (x, y, area_of(tile->cels)) {
        pixel color = cel_pixel(tile->cels, x, y);
        if (alpha_of(color) < 255)
            continue;
        darkest = min_int(darkest, brightness(color));
        lightest = max_int(lightest, brightness(color));
    }
    return lightest - darkest <= PLAIN_RANGE;
}

void ground_learn(struct ground *ground, const struct tile *tile) {
    if (table_get(&ground->tiles, (uintptr_t)tile->cels))
        return;
    table_set(&ground->tiles, (uintptr_t)tile->cels, ground);
    if (!is_plain(tile) || looks_like_water(main_color_of(tile).color))
        return;
    pixel last = 0;
    rect_each (x, y, area_of(tile->cels)) {
        const pixel color = cel_pixel(tile->cels, x, y);
        if (color != last && alpha_of(color) == 255)
            table_set(&ground->colors, color, ground);
        last = color;
    }
}

static bool is_on_border(const struct cel *cel, int x, int y) {
    return !rect_holds(rect_grow(area_of(cel), -1), x, y);
}

/* Art with a transparent edge has been cut out by its artist. */
static bool stands_on_ground(const struct ground *ground, const struct cel *cel) {
    int border = 0, grounded = 0;
    rect_each (x, y, area_of(cel)) {
        if (!is_on_border(cel, x, y))
            continue;
        if (alpha_of(cel_pixel(cel, x, y)) < 255)
            return false;
        border++;
        grounded += table_get(&ground->colors, cel_pixel(cel, x, y)) != NULL;
    }
    return grounded > LEAST_BORDER * border;
}

/* Clears the ground that reaches the border, and returns how many pixels that is. */
static size_t cut_out(struct scope *scope, const struct ground *ground, struct cel *cel) {
    struct scope *scratch = scope_create_child(scope);
    struct image *image = image_create(scope, cel->source.width, cel->source.height);
    struct flood flood = {scratch, NEW(scratch, uint8_t, rect_area(cel->source)), image->width,
                          image->height};
    rect_each (x, y, area_of(cel))
        *flood_cell(&flood, x, y) =
            table_get(&ground->colors, cel_pixel(cel, x, y)) ? LIKE_GROUND : THING;
    size_t cleared = 0;
    rect_each (x, y, area_of(cel))
        if (is_on_border(cel, x, y) && *flood_cell(&flood, x, y) == LIKE_GROUND) {
            flood_fill(&flood, x, y, GROUND);
            cleared += flood.area;
        }
    rect_each (x, y, area_of(cel))
        *image_at(image, x, y) = *flood_cell(&flood, x, y) == GROUND ? 0 : cel_pixel(cel, x, y);
    scope_destroy(scratch);
    cel->image = image;
    cel->source = image_rect(image);
    return cleared;
}

/* The first cel stands for an animation, whose others may be many. */
struct cutout cutout_create(struct scope *scope, const struct ground *ground,
                            const struct tile *tile) {
    if (!stands_on_ground(ground, tile->cels))
        return (struct cutout){0};
    struct cel *cel = scope_copy(scope, tile->cels, sizeof *cel);
    if ((double)cut_out(scope, ground, cel) >= MOSTLY_GROUND * (double)rect_area(cel->source))
        return (struct cutout){.is_ground = true};
    struct tile *cutout = scope_copy(scope, tile, sizeof *tile);
    cutout->cels = cel;
    cutout->cel_count = 1;
    return (struct cutout){cutout};
}
