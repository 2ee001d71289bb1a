/*
 * Ponds and rivers are baked as they are previewed. A sea's patterns are made to repeat, and a
 * first run through the frames finds the cells that then look alike. The last run draws the sheet,
 * with as many frames as there is room for.
 */
#include "api/export/tiled_bake.h"

#include "render/base/limits.h"
#include "render/base/table.h"
#include "render/frames/frames.h"

#include <stdlib.h>

enum {
    SHEET_SIDE = 2048, /* which every device can load */
    LARGEST_SHEET_SIDE = 8192,
    LEAST_FPS = 6, /* below it, a larger sheet is the better price */
    REPEAT_PIXELS = 256,
    OPEN_WATER = 128, /* in the art plane's alpha: 32 pixels from the shore */
    PIXELS_A_MISMATCH = 128,
    PIXELS_A_STRAY = 50
};

struct cell {
    size_t index;       /* among those that the map spans */
    uint32_t *sources;  /* for each pixel, 1 more than its place in a frame; 0 if it has no water */
    struct cell *model; /* the first cell that has looked the same so far; may be itself */
    struct cell *next;  /* the next model that parted from the same one in this frame */
};

struct baker {
    struct scope *scope;
    const struct map *map;
    struct prepared_scene *prepared;
    struct frame_source *source;
    int tile_area;
    VECTOR(struct cell) cells; /* that show water */
    struct baked_water baked;
};

static int slots_in(const struct map *map, int side) {
    return side / map->tile_width * (side / map->tile_height);
}

/* The map pixels that a tile in this cell covers. */
static struct rect box_of(const struct map *map, size_t index) {
    const struct tiled_source *tiled = map->tiled;
    const size_t columns = (size_t)tiled->cells.width;
    struct point corner = grid_corner(&tiled->reader.grid, tiled->cells.x + (int)(index % columns),
                                      tiled->cells.y + (int)(index / columns));
    return (struct rect){floor_int(corner.x) - tiled->canvas.x,
                         floor_int(corner.y) - tiled->canvas.y - map->tile_height, map->tile_width,
                         map->tile_height};
}

static bool is_wet(const struct canvas *canvas, size_t at) {
    return canvas->body[at] & BODY_NUMBER && alpha_of(canvas->over[at]) < 255;
}

static size_t count_layers_below(const struct prepared_scene *prepared) {
    size_t art = 0, below = 0;
    vector_each (stamp, &prepared->waters.stamps)
        if (stamp->body)
            below = art;
        else
            art = stamp->layer + 1;
    /* Inside a group, the new layer would take on its offset, tint and opacity. */
    const struct tiled_source *tiled = prepared->scene->map->tiled;
    while (below && below < tiled->layers.count &&
           tiled->layers.items[below] == tiled->layers.items[below - 1])
        below++;
    return below;
}

/* The new layer scrolls with the map, so it would slide off such water. */
static void refuse_parallax(struct scope *scope, const struct prepared_scene *prepared) {
    const struct map *map = prepared->scene->map;
    vector_each (stamp, &prepared->waters.stamps)
        if (stamp->body && stamp->layer < map->layers.count &&
            map->layers.items[stamp->layer].has_parallax)
            fail_at(scope, ERROR_BAD_VALUE, (struct place){.pointer = "/water"},
                    "The target \"tiled\" cannot do water on the layer \"%s\", which has parallax. "
                    "Choose other water with water.where, or set the layer's parallax factor to 1.",
                    map->layers.items[stamp->layer].name);
}

static int distance_in(struct rect box, int x, int y) {
    return abs(2 * (x - box.x) + 1 - box.width) * box.height +
           abs(2 * (y - box.y) + 1 - box.height) * box.width;
}

/*
 * Boxes overlap on all but square grids, so each pixel goes to the nearest cell that covers it.
 * Cells count from 1.
 */
static uint32_t *claim_pixels(struct scope *scope, const struct map *map) {
    const struct rect all = map_rect(map);
    const size_t count = rect_area(map->tiled->cells);
    limit_check(scope, LIMIT_TILES, (double)count, map->tiled->root->place);
    uint32_t *claims = NEW(scope, uint32_t, rect_area(all));
    struct rect *boxes = scope_reserve(scope, count, sizeof *boxes);
    for (size_t index = 0; index < count; index++) {
        const struct rect box = boxes[index] = box_of(map, index), part = rect_intersect(box, all);
        rect_each (x, y, part) {
            uint32_t *claim = &claims[rect_index(all, x, y)];
            if (!*claim || distance_in(box, x, y) < distance_in(boxes[*claim - 1], x, y))
                *claim = (uint32_t)index + 1;
        }
    }
    return claims;
}

/* Lists the cells in which water shows. */
static void find_cells(struct baker *baker, const uint32_t *claims) {
    const struct map *map = baker->map;
    size_t wet = 0, stray = 0;
    int *tiles = baker->baked.tiles = NEW(baker->scope, int, rect_area(map->tiled->cells));
    for (size_t at = 0; at < rect_area(map_rect(map)); at++) {
        if (!is_wet(&baker->prepared->still, at))
            continue;
        wet++;
        if (claims[at])
            tiles[claims[at] - 1] = 1;
        else
            stray++;
    }
    if (stray * PIXELS_A_STRAY > wet)
        fail(baker->scope, ERROR_BAD_MAP,
             "%zu%% of the water lies outside the map's grid, where no tile can go. Enlarge the "
             "map in Tiled, or export to another target.",
             100 * stray / wet);
    for (size_t index = 0; index < rect_area(map->tiled->cells); index++)
        if (tiles[index]) {
            vector_push(baker->scope, &baker->cells, {index});
            tiles[index] = (int)baker->cells.count;
        }
}

static void find_sources(struct baker *baker, const uint32_t *claims) {
    const struct sequence *sequence = frame_source_sequence(baker->source);
    const struct map *map = baker->map;
    struct rect *boxes = NEW(baker->scope, struct rect, baker->cells.count);
    vector_each (cell, &baker->cells) {
        cell->model = cell;
        cell->sources = NEW(baker->scope, uint32_t, baker->tile_area);
        boxes[cell - baker->cells.items] = box_of(map, cell->index);
    }
    for (int y = 0; y < map->height; y++)
        for (size_t i = sequence->row_starts[y]; i < sequence->row_starts[y + 1]; i++) {
            const struct span span = sequence->spans[i];
            for (int x = span.x; x < span.x + span.length; x++) {
                size_t at = rect_index(map_rect(map), x, y);
                int number = claims[at] ? baker->baked.tiles[claims[at] - 1] : 0;
                if (number && is_wet(&baker->prepared->still, at))
                    baker->cells.items[number - 1].sources[rect_index(boxes[number - 1], x, y)] =
                        (uint32_t)(span.start + x - span.x) + 1;
            }
        }
}

/* A whole number of the grid's own periods, which are two cells where those are staggered. */
static struct point choose_repeat(const struct grid *grid) {
    struct point start = grid_corner(grid, 0, 0);
    double across = fmax(grid_corner(grid, 2, 0).x - start.x, 1);
    double down = fmax(grid_corner(grid, 0, 2).y - start.y, 1);
    return (struct point){across * fmax(round(REPEAT_PIXELS / across), 1),
                          down * fmax(round(REPEAT_PIXELS / down), 1)};
}

/* Cells can look alike only if they lie on the same part of the pattern. */
static void group_by_place(struct baker *baker) {
    const int width = (int)baker->baked.repeat.x, height = (int)baker->baked.repeat.y;
    struct table firsts = {baker->scope};
    vector_each (cell, &baker->cells) {
        struct rect box = box_of(baker->map, cell->index);
        uint64_t place = (uint64_t)((box.y + height) % height) << 32 | (box.x + width) % width;
        if (!table_get(&firsts, place)) {
            table_set(&firsts, place, cell);
            baker->baked.tile_count++;
        }
        cell->model = table_get(&firsts, place);
    }
}

/* A shader's floats round differently from place to place, which now and then turns a pixel. */
static bool look_alike(const struct baker *baker, const pixel *frame, const struct cell *a,
                       const struct cell *b) {
    int allowed = baker->tile_area / PIXELS_A_MISMATCH;
    for (int i = 0; i < baker->tile_area && allowed >= 0; i++) {
        if (!a->sources[i] != !b->sources[i])
            return false;
        if (!a->sources[i] || frame[a->sources[i] - 1] == frame[b->sources[i] - 1])
            continue;
        bool differs = false;
        for (int channel = 0; channel < 4; channel++)
            differs |= abs(channel_of(frame[a->sources[i] - 1], channel) -
                           channel_of(frame[b->sources[i] - 1], channel)) > 1;
        allowed -= differs;
    }
    return allowed >= 0;
}

static int longest_step(const struct output *output) {
    return clamp_int(floor_int(output->fps / LEAST_FPS), 1, divide_up(output->frames, 2));
}

static int most_tiles(const struct baker *baker) {
    const struct output *output = &baker->prepared->scene->output;
    return slots_in(baker->map, LARGEST_SHEET_SIDE) /
           divide_up(output->frames, longest_step(output));
}

/* Repeating changes the look, so it has to save tiles. */
static bool should_repeat(const struct baker *baker, struct point repeat) {
    const struct canvas *still = &baker->prepared->still;
    size_t open = 0;
    for (size_t at = 0; at < rect_area(still->rect); at++)
        open += is_wet(still, at) && alpha_of(still->under[at]) >= OPEN_WATER;
    return (double)open > repeat.x * repeat.y || baker->cells.count > (size_t)most_tiles(baker);
}

static bool part_cells(void *context, struct frame_batch batch) {
    struct baker *baker = context;
    const int most = most_tiles(baker);
    for (int i = 0; i < batch.count; i++)
        vector_each (cell, &baker->cells) {
            cell->next = NULL;
            struct cell **model = &cell->model;
            while (*model && *model != cell && !look_alike(baker, batch.frames[i], *model, cell))
                model = &(*model)->next;
            if (!*model) {
                *model = cell;
                if (++baker->baked.tile_count > most)
                    return false;
            }
            cell->model = *model;
        }
    return true;
}

/* Makes the sheet, and returns at every how many frames one is kept. */
static int plan_sheet(struct baker *baker) {
    const struct map *map = baker->map;
    const struct output *output = &baker->prepared->scene->output;
    struct baked_water *baked = &baker->baked;
    if (baked->tile_count > most_tiles(baker))
        fail(baker->scope, ERROR_TOO_LARGE,
             "This water needs more than the %d different tiles that fit a sheet of %d pixels a "
             "side. Lower output.frames, split the map, or export to another target.",
             most_tiles(baker), LARGEST_SHEET_SIDE);
    int side = SHEET_SIDE, step = 1;
    while (divide_up(output->frames, step) * (int64_t)baked->tile_count > slots_in(map, side))
        if (++step > longest_step(output)) {
            side *= 2;
            step = 1;
        }
    baked->frame_count = divide_up(output->frames, step);
    baked->milliseconds = NEW(baker->scope, int, baked->frame_count);
    for (int frame = 0; frame < output->frames; frame++)
        baked->milliseconds[frame / step] +=
            sequence_delay(frame_source_sequence(baker->source), frame, 1000);
    int slots = baked->tile_count * baked->frame_count;
    int columns = clamp_int(slots, 1, side / map->tile_width);
    struct rect size = {0, 0, columns * map->tile_width,
                        divide_up(slots, columns) * map->tile_height};
    limit_check_size(baker->scope, size.width, size.height, (struct place){0});
    baked->sheet = image_create(baker->scope, size.width, size.height);
    return step;
}

static bool draw_tiles(void *context, struct frame_batch batch) {
    struct baker *baker = context;
    struct baked_water *baked = &baker->baked;
    const int width = baker->map->tile_width, height = baker->map->tile_height;
    const int columns = baked->sheet->width / width;
    vector_each (cell, &baker->cells)
        for (int i = 0; cell->model == cell && i < batch.count; i++) {
            int slot = (baked->tiles[cell->index] - 1) * baked->frame_count + batch.first + i;
            const struct rect box = {slot % columns * width, slot / columns * height, width,
                                     height};
            const uint32_t *source = cell->sources;
            rect_each (x, y, box) {
                const pixel color = *source ? batch.frames[i][*source - 1] : 0;
                *image_at(baked->sheet, x, y) = color;
                baked->has_gaps |= *source && !alpha_of(color);
                source++;
            }
        }
    return true;
}

struct baked_water water_bake(struct scope *scope, struct renderer *renderer,
                              struct prepared_scene *prepared) {
    const struct scene *given = prepared->scene;
    const struct map *map = given->map;
    struct baker baker = {scope, map, prepared, .tile_area = map->tile_width * map->tile_height};
    refuse_parallax(scope, prepared);
    struct scope *scratch = scope_create_child(scope);
    const uint32_t *claims = claim_pixels(scratch, map);
    find_cells(&baker, claims);
    if (!baker.cells.count)
        fail_at(scope, ERROR_NO_WATER, (struct place){.pointer = "/water"},
                "No water shows on this map, so there are no tiles to bake. Say where it is with "
                "water.where.");

    const struct point repeat = choose_repeat(&map->tiled->reader.grid);
    /* Water that is seen from the side has a top and a bottom. */
    bool repeats = (given->output.tileable || should_repeat(&baker, repeat)) &&
                   !(baker.prepared->fields & FIELD_POOLS);
    if (repeats) {
        struct scene *scene = scope_copy(scope, given, sizeof *scene);
        scene->bodies.count -= prepared->air.body > 0; /* which is added again */
        scene->output.tileable = false;
        scene->output.repeat = baker.baked.repeat = repeat;
        prepared_release_planes(prepared);
        baker.prepared = scene_prepare(scope, scene);
    }
    baker.baked.layers_below = count_layers_below(baker.prepared);
    prepared_drop_layers(scope, baker.prepared, baker.baked.layers_below);
    baker.source = frame_source_create(scope, renderer, baker.prepared);
    prepared_release_planes(baker.prepared);
    find_sources(&baker, claims);
    scope_destroy(scratch);
    if (repeats) {
        group_by_place(&baker);
        frame_source_run(scope, baker.source, 1, part_cells, &baker);
    }
    int *tiles = baker.baked.tiles, count = 0;
    vector_each (cell, &baker.cells)
        tiles[cell->index] = cell->model == cell ? ++count : tiles[cell->model->index];
    baker.baked.tile_count = max_int(baker.baked.tile_count, count);
    frame_source_run(scope, baker.source, plan_sheet(&baker), draw_tiles, &baker);
    return baker.baked;
}
