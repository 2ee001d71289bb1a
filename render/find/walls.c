/*
 * Each cell of a northern shore is judged. The ground above it is straightened, so that its
 * rows count up from the waterline, and is parted where its colour changes most. What lies below
 * that is a wall if it is tall and rough, is shaded or ragged, and is not on the far shore too.
 * A cliff may be taller and have a foot of another colour, but must be much darker than its top.
 */
#include "render/find/walls.h"

#include "render/base/parallel.h"
#include "render/find/shades.h"

enum {
    NO_WALL = -1,     /* as a height: a shore, but a low one */
    TALLEST_WALL = 3, /* cells */
    TALLEST_CLIFF = 12,
    FAR_SHORE = 8,     /* cells, beyond which it is not looked for */
    LEAST_CHANGE = 20, /* of colour, from a wall to its top */
    SAME_COLOR = 12,
};

#define LOWEST 0.6 /* cells; anything less is a bank */
#define CRACK 0.8  /* of the brightness of the wall */
#define SHADED 0.9 /* of the brightness of the top */
#define DARK 0.62  /* the same: darker than a beach is at the water, or a floor beside another */

struct search {
    const struct layout *ground;
    int cell;
    struct canvas canvas; /* one cell wide, and painted afresh for each */
    struct image *face;   /* row 0 is just above the waterline */
    int *waterline;       /* for each column; 0 where it has none */
};

static struct search search_create(struct scope *scope, const struct layout *ground, int cell) {
    const int rows = (TALLEST_CLIFF + 1) * cell;
    return (struct search){ground, cell,
                           canvas_create(scope, (struct rect){0, 0, cell, rows + 2 * cell}, true),
                           image_create(scope, cell, rows), NEW(scope, int, cell)};
}

static void paint(struct search *search, int x, int y, int height) {
    search->canvas.rect = (struct rect){x, y, search->cell, height};
    canvas_clear(&search->canvas, search->canvas.rect, 0);
    canvas_paint(&search->canvas, search->canvas.rect, search->ground, NULL);
}

static bool is_wet(const struct canvas *canvas, int x, int y) {
    return is_open_water(canvas->body[rect_index(canvas->rect, x, y)]);
}

static void add_rows(struct color_sum *sum, const struct image *image, int first, int rows) {
    rect_each (x, y, ((struct rect){0, first, image->width, rows}))
        if (alpha_of(*image_at(image, x, y)) == 255)
            color_sum_add(sum, *image_at(image, x, y));
}

/* Of the opaque pixels in some rows. Transparent if those are under half of them. */
static pixel mean_of_rows(const struct image *image, int first, int rows) {
    struct color_sum sum = {0};
    add_rows(&sum, image, first, rows);
    return 2 * sum.count >= rows * image->width ? color_sum_mean(&sum) : 0;
}

/*
 * Fills `rows` of the face, from the shore that lies within a cell above `y`, or within `below`
 * pixels under it. Returns how far the shore's height varies.
 */
static int straighten(struct search *search, int left, int y, int below, int rows) {
    struct image *face = search->face;
    const struct canvas *canvas = &search->canvas;
    const int above = rows + search->cell;
    face->height = rows;
    paint(search, left, y - above, above + below + 1);
    int highest = y, lowest = 0;
    for (int x = 0; x < face->width; x++) {
        int line = y;
        while (line < y + below && !is_wet(canvas, left + x, line))
            line++;
        while (line > y - search->cell && is_wet(canvas, left + x, line - 1))
            line--;
        bool found =
            line > 0 && is_wet(canvas, left + x, line) && !is_wet(canvas, left + x, line - 1);
        search->waterline[x] = found ? line : 0;
        highest = found ? min_int(highest, line) : highest;
        lowest = max_int(lowest, search->waterline[x]);
        for (int up = 0; up < face->height; up++)
            *image_at(face, x, up) =
                found ? canvas->over[rect_index(canvas->rect, left + x, line - 1 - up)] : 0;
    }
    return lowest - highest;
}

/* The row at which the face differs most from what lies on top of it, or 0. */
static int find_top(const struct image *face, int tallest) {
    const int cell = face->width, band = divide_up(cell, 2), step = divide_up(cell, 16);
    int top = 0, most = LEAST_CHANGE;
    struct color_sum sum = {0};
    for (int row = divide_up(cell, 4), added = 0; row <= tallest * cell; added = row, row += step) {
        add_rows(&sum, face, added, row - added);
        const pixel below = color_sum_mean(&sum), above = mean_of_rows(face, row, band);
        if (2 * sum.count < row * cell || !above)
            break;
        if (color_distance(below, above) > most) {
            most = color_distance(below, above);
            top = row;
        }
        if (looks_like_grass(mean_of_rows(face, row, step)))
            break;
    }
    return top;
}

/* It has dark joints or cracks, as wet sand has not. Foam does not reach its upper half. */
static bool is_rough(const struct image *face, int top) {
    const struct rect upper = {0, top / 2, face->width, top * 3 / 8};
    const double dark = CRACK * brightness(mean_of_rows(face, upper.y, upper.height));
    size_t cracks = 0;
    rect_each (x, y, upper)
        cracks += alpha_of(*image_at(face, x, y)) && brightness(*image_at(face, x, y)) < dark;
    return cracks * 20 > rect_area(upper);
}

/* A wall faces the viewer on one shore alone, but paving goes round the water. */
static bool lies_on_far_shore(struct search *search, int left, int y, pixel color) {
    const int cell = search->cell;
    for (int end = y + FAR_SHORE * cell; y < end; y += cell) {
        paint(search, left, y, 1);
        if (is_wet(&search->canvas, left + cell / 2, y))
            continue;
        paint(search, left, y, cell / 2);
        const struct image shore = {cell, cell / 2, search->canvas.over};
        return color_distance(mean_of_rows(&shore, 0, shore.height), color) < SAME_COLOR;
    }
    return false;
}

/* Its height, or 0. It has less than `shade` of the brightness of its top. */
static int wall_height(const struct image *face, int tallest, double shade) {
    const int cell = face->width, top = find_top(face, tallest);
    if (top < LOWEST * cell || !is_rough(face, top))
        return 0;
    const pixel color = mean_of_rows(face, 0, top), above = mean_of_rows(face, top, cell / 2);
    const bool upright =
        brightness(color) < (looks_like_sand(above) ? DARK : shade) * (brightness(above) + 1.0);
    return upright && !looks_like_grass(color) && !looks_like_sand(color) ? top : 0;
}

/* A tall face may stand on a strip of sand or rubble, so its lowest cell is left out. */
static int cliff_height(struct search *search, int left, int y) {
    const int cell = search->cell;
    const struct image upper = {cell, TALLEST_CLIFF * cell, image_at(search->face, 0, cell)};
    const pixel foot = mean_of_rows(search->face, 0, cell);
    if (!foot || looks_like_grass(foot) || !is_rough(&upper, cell))
        return 0;
    straighten(search, left, y, 0, cell + upper.height);
    const int top = wall_height(&upper, TALLEST_CLIFF - 1, DARK);
    return top >= 2 * cell ? cell + top : 0;
}

/* The height of the wall above the water at (left, y), or NO_WALL. */
static int measure_wall(struct search *search, int left, int y) {
    const struct image *face = search->face;
    const int slope = straighten(search, left, y, 0, (TALLEST_WALL + 1) * search->cell);
    if (slope * 2 > search->cell) /* it is seen edge on */
        return NO_WALL;
    const bool ragged = slope * 8 > search->cell;
    int top = wall_height(face, TALLEST_WALL, ragged ? INFINITY : SHADED);
    top = top ? top : cliff_height(search, left, y);
    return !top || lies_on_far_shore(search, left, y, mean_of_rows(face, 0, top)) ? NO_WALL : top;
}

/* Each column is mirrored about its own waterline. */
static struct stamp mirror(struct scope *scope, struct search *search, int left, int y,
                           int height) {
    const int top = y - search->cell, below = search->cell / 2;
    straighten(search, left, y, below, height);
    struct image *image = image_create(scope, search->cell, search->cell + below + height);
    rect_each (x, up, ((struct rect){0, 0, search->cell, height}))
        if (search->waterline[x])
            *image_at(image, x, search->waterline[x] - top + up) = *image_at(search->face, x, up);
    return (struct stamp){.item = {tile_create(scope, image, image_rect(image)),
                                   translation(left, top), PIXEL_WHITE}};
}

/* The tallest wall in a column of cells, within a row of `row`. */
static int height_near(const int *heights, struct rect cells, int column, int row) {
    const struct rect near = rect_intersect((struct rect){column, row - 1, 1, 3}, cells);
    int most = 0;
    rect_each (x, y, near)
        most = max_int(most, heights[rect_index(cells, x, y)]);
    return most;
}

/* A wall is longer than one cell, and has no gap of one. */
static int agreed_height(const int *heights, struct rect cells, int column, int row) {
    const int own = heights[rect_index(cells, column, row)];
    const int west = height_near(heights, cells, column - 1, row);
    const int east = height_near(heights, cells, column + 1, row);
    return own == NO_WALL ? min_int(west, east) : west || east ? own : 0;
}

struct shores {
    struct layout ground;
    int cell;
    struct rect cells;
    const uint8_t *bodies;
    int *heights;
};

static void measure_row(void *context, int index) {
    const struct shores *shores = context;
    const struct rect cells = shores->cells;
    const int cell = shores->cell, row = cells.y + 1 + index;
    struct scope *scratch = scope_create();
    struct search search = {0};
    for (int column = cells.x; column < cells.x + cells.width; column++) {
        const size_t at = rect_index(cells, column, row);
        if (!is_open_water(shores->bodies[at]) || is_open_water(shores->bodies[at - cells.width]))
            continue;
        if (!search.face)
            search = search_create(scratch, &shores->ground, cell);
        shores->heights[at] = measure_wall(&search, column * cell, row * cell + cell / 2);
    }
    scope_destroy(scratch);
}

struct stamps walls_mirror(struct scope *scope, const struct map *map, const struct stamps *stamps,
                           struct rect area) {
    struct scope *scratch = scope_create_child(scope);
    const int cell = map_cell(map), rows = (TALLEST_CLIFF + 1) * cell;
    const struct projection whole = map_projection(map),
                            coarse = {1.0 / cell, false, map->width, map->height};
    const struct rect cells = cells_touching(map_rect(map), cell, rect_grow(area, rows + 2 * cell));
    const struct rect reach = rect_grow(area, 2 * rows + (FAR_SHORE + 3) * cell);
    struct stamps ground = {0}, mirrored = {0};
    vector_reserve(scratch, &ground, stamps->count);
    vector_each (stamp, stamps)
        if ((stamp->body || stamp->role == ROLE_GROUND) &&
            !rect_is_empty(rect_intersect(stamp_bounds(stamp, &whole), reach)))
            vector_push(scratch, &ground, *stamp);
    struct shores shores = {
        layout_create(scratch, &ground, &whole, rect_intersect(reach, map_rect(map))), cell, cells,
        paint_bodies(scratch, &ground, &coarse, cells), NEW(scratch, int, rect_area(cells))};
    parallel_for(cells.height - 1, measure_row, &shores);
    struct search search = search_create(scratch, &shores.ground, cell);
    rect_each (column, row, cells) {
        const int height = agreed_height(shores.heights, cells, column, row);
        if (height)
            vector_push(scope, &mirrored,
                        mirror(scope, &search, column * cell, row * cell + cell / 2, height));
    }
    scope_destroy(scratch);
    return mirrored;
}
