#include "api/sketch/sketch.h"

#include "api/sketch/paint.h"
#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/base/random.h"

/* -1, 0 or 1: on which side of a cell there is water. */
static int water_side(const struct plan *plan, int column, int row, int dx, int dy) {
    return (plan_material(plan, column + dx, row + dy) == MATERIAL_WATER) -
           (plan_material(plan, column - dx, row - dy) == MATERIAL_WATER);
}

/* Where a cell's figure stands, in art pixels. */
static struct point figure_position(const struct terrain *terrain, int column, int row,
                                    uint32_t hash) {
    const struct plan *plan = terrain->plan;
    struct rect cell = plan_cell(plan, column, row);
    int middle_x = cell.x + cell.width / 2, middle_y = cell.y + cell.height / 2;
    int x = middle_x + floor_int(cell.width * 0.3 * (random_unit(hash, 0) - 0.5));
    if (plan->side_view)
        return (struct point){x, cell.y};
    enum material material = plan_material(plan, column, row);
    /* A plant steps toward the water to its south, where its reflection falls. */
    bool on_shore = is_land(material) && plan_material(plan, column, row + 1) == MATERIAL_WATER;
    int y = cell.y + floor_int(cell.height * (on_shore ? 0.9 : 0.5 + 0.35 * random_unit(hash, 1)));
    x += water_side(plan, column, row, 1, 0) * (is_land(material) ? -1 : 1) * cell.width / 10;
    for (int margin = plan_length(plan, 4); y > middle_y - margin; y--) {
        struct texel ahead = terrain_at(terrain, x, y + margin);
        if (ahead.material == material && !ahead.drop)
            return (struct point){x, y};
    }
    return (struct point){middle_x, y};
}

static void place_props(struct scope *scope, struct sketch *sketch, const struct terrain *terrain,
                        struct drawing *ground) {
    const struct plan *plan = terrain->plan;
    const char *suffix = plan->shrink == 1 ? "" : plan->shrink == 2 ? "_small" : "_tiny";
    rect_each (column, row, plan_grid(plan)) {
        const struct symbol *symbol = symbol_find(plan_symbol(plan, column, row));
        if (!symbol->figure)
            continue;
        limit_check(scope, LIMIT_SPRITES, (double)sketch->props.count + 1,
                    (struct place){.pointer = "/tilemap/rows"});
        uint32_t hash = random_at(random_mix(plan->seed, 30), column, row);
        struct point at = figure_position(terrain, column, row, hash);
        if (symbol->shadow && !plan->side_view)
            paint_shadow(terrain, ground, (int)at.x, (int)at.y, plan_length(plan, symbol->shadow));
        vector_push(scope, &sketch->props,
                    {.figure = scope_format(scope, "%s%s", symbol->figure, suffix),
                     .at = {at.x * plan->zoom, at.y * plan->zoom},
                     .scale = plan->zoom,
                     .flipped = symbol->turns && random_unit(hash, 2) < 0.5});
    }
}

/* Adds a layer that shows one picture, and returns that picture, still transparent. */
static struct image *add_layer(struct scope *scope, struct map *map, const struct plan *plan,
                               const char *name, enum role role) {
    struct image *image = image_create(scope, plan->width, plan->height);
    struct layer layer = {.name = name, .kind = LAYER_IMAGE, .role = role};
    vector_push(scope, &layer.items,
                {tile_create(scope, image, image_rect(image)), scaling(plan->zoom, plan->zoom),
                 PIXEL_WHITE});
    vector_push(scope, &map->layers, layer);
    return image;
}

/* Tiles on a layer of this name are found as falls, as in any other map. */
static void add_falls(struct scope *scope, struct map *map, const struct plan *plan) {
    struct layer layer = {.name = "Waterfall", .kind = LAYER_TILES, .role = ROLE_FLAT};
    const struct tile **tiles = NEW(scope, const struct tile *, (size_t)plan->columns);
    rect_each (column, row, plan_grid(plan)) {
        if (plan_symbol(plan, column, row) != SYMBOL_FALL)
            continue;
        const struct rect cell = plan_cell(plan, column, row);
        if (!tiles[column] || tiles[column]->height != cell.height) {
            const struct drawing fall = paint_fall(scope, plan, cell);
            tiles[column] = tile_create(scope, drawing_image(scope, &fall), drawing_rect(&fall));
        }
        vector_push(scope, &layer.items,
                    {tiles[column],
                     transform_then(translation(cell.x, cell.y), scaling(plan->zoom, plan->zoom)),
                     PIXEL_WHITE});
    }
    if (layer.items.count)
        vector_push(scope, &map->layers, layer);
}

struct coloring {
    struct drawing ground, over;
    struct image *ground_layer, *water_layer, *over_layer;
};

static void color_row(void *context, int y) {
    const struct coloring *coloring = context;
    size_t start = rect_index(drawing_rect(&coloring->ground), 0, y);
    for (size_t i = start; i < start + (size_t)coloring->ground.width; i++) {
        char ink = coloring->ground.inks[i];
        (ink == INK_WATER ? coloring->water_layer : coloring->ground_layer)->pixels[i] =
            ink_color(ink);
        if (coloring->over.inks[i])
            coloring->over_layer->pixels[i] = ink_color(coloring->over.inks[i]);
    }
}

/* On a layer of their own, since they cast shadows and lily pads do not. */
static void add_bridges(struct scope *scope, struct scope *scratch, struct map *map,
                        const struct plan *plan) {
    struct drawing bridges = drawing_create(scratch, plan->width, plan->height);
    paint_bridges(plan, &bridges);
    struct image *layer = NULL;
    for (size_t i = 0; i < rect_area(drawing_rect(&bridges)); i++)
        if (bridges.inks[i]) {
            layer = layer ? layer : add_layer(scope, map, plan, "Overlay", ROLE_DECK);
            layer->pixels[i] = ink_color(bridges.inks[i]);
        }
}

struct sketch sketch_draw(struct scope *scope, const struct names *rows, int tile_size,
                          uint32_t seed) {
    struct plan plan = plan_read(scope, rows, tile_size, seed);
    struct sketch sketch = {.map = NEW(scope, struct map, 1)};
    *sketch.map =
        (struct map){plan.columns * tile_size, plan.rows * tile_size, .tile_width = tile_size,
                     .tile_height = tile_size, .owns_pictures = true};

    struct scope *scratch = scope_create_child(scope);
    struct terrain terrain = terrain_shape(scratch, &plan);
    struct coloring coloring = {.ground = paint_ground(scratch, &terrain),
                                .over = drawing_create(scratch, plan.width, plan.height)};
    paint_details(scratch, &terrain, &coloring.ground, &coloring.over);
    place_props(scope, &sketch, &terrain, &coloring.ground);

    coloring.ground_layer = add_layer(scope, sketch.map, &plan, "Ground", ROLE_GROUND);
    coloring.water_layer = add_layer(scope, sketch.map, &plan, "Water", ROLE_GROUND);
    add_falls(scope, sketch.map, &plan);
    coloring.over_layer = add_layer(scope, sketch.map, &plan, "Overlay", ROLE_FLAT);
    parallel_for(plan.height, color_row, &coloring);
    add_bridges(scope, scratch, sketch.map, &plan);
    scope_destroy(scratch);
    return sketch;
}
