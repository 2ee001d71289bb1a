#include "render/find/guess.h"
#include "render/find/patches.h"
#include "render/find/words.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    MOST_TRIES = 3,
    ICY = 190,
    BLACKISH = 28
};

static bool is_water_blue(pixel color) {
    return looks_like_water(color) && brightness(color) < ICY && brightness(color) > BLACKISH;
}

static bool mentions_water(const struct map *map, const struct inventory *inventory) {
    bool mentioned = false;
    vector_each (layer, &map->layers)
        mentioned |= name_says_water(layer->name) != NAMING_OTHER;
    vector_each (mark, &inventory->marks)
        mentioned |= mark->kind != MARK_PROPERTY && name_says_water(mark->name) != NAMING_OTHER;
    return mentioned;
}

/* A sky changes colour from top to bottom at most. */
static bool is_textured(const struct tile *tile) {
    const struct cel *cel = tile->cels;
    size_t changes = 0;
    rect_each (x, y, ((struct rect){1, 0, cel->source.width - 1, cel->source.height})) {
        pixel left = cel_pixel(cel, x - 1, y), right = cel_pixel(cel, x, y);
        changes += alpha_of(left & right) >= LEAST_ALPHA && left != right;
    }
    return changes * 32 > rect_area(cel->source);
}

static const struct tile *art_of(const struct map *map, const struct water_stamp *water_stamp) {
    return water_stamp->position
               ? map->layers.items[water_stamp->layer].items.items[water_stamp->position - 1].tile
               : NULL;
}

/* The tiles that the water from `first` on shares with earth. */
static struct tile_counts find_banks(struct scope *scope, const struct selection *selection,
                                     size_t first) {
    struct tile_counts seen = {.indices = {.scope = scope}}, banks = seen;
    for (size_t i = first; i < selection->water_stamps.count; i++) {
        const struct tile *art = art_of(selection->map, &selection->water_stamps.items[i]);
        if (!art || tile_counts_add(&seen, art)->uses > 1)
            continue;
        size_t earth = 0;
        rect_each (x, y, ((struct rect){0, 0, art->cels->source.width, art->cels->source.height}))
            earth += looks_like_earth(cel_pixel(art->cels, x, y));
        if (earth * 20 >= rect_area(art->cels->source))
            tile_counts_add(&banks, art);
    }
    return banks;
}

static bool is_called_dry(const struct map *map, const struct water_stamp *water_stamp) {
    static const char words[] = " ice frozen sky roof carpet rug glass ";
    const struct tile *art = art_of(map, water_stamp);
    if (!art)
        return false;
    vector_each (mark, &art->marks)
        if (mark->kind != MARK_PROPERTY && mark->kind != MARK_TILESET &&
            name_has_word(mark->name, words))
            return true;
    return name_has_word(map->layers.items[water_stamp->layer].name, words);
}

static bool passes(struct scope *scope, const struct selection *selection, size_t first,
                   struct evidence evidence) {
    struct water_stamps own = {selection->water_stamps.items + first,
                               selection->water_stamps.count - first, 0};
    size_t dry = 0, lowest = 0;
    vector_each (water_stamp, &own)
        dry += is_called_dry(selection->map, water_stamp);
    if (dry * 2 > own.count)
        return false;
    while (!selection->map->layers.items[lowest].items.count && lowest < own.items->layer)
        lowest++;
    evidence.lowest = own.items->layer == lowest;
    struct stamps stamps = draw_list_create(scope, selection->map, &own);
    return patches_judge(scope, selection->map, &stamps, evidence).share >= 0.5;
}

struct candidate {
    const struct sample *sample;
    pixel color;
    bool tried;
};

VECTOR_TYPE(candidates, struct candidate);

static int compare_uses(const void *left, const void *right) {
    const struct sample *a = ((const struct candidate *)left)->sample,
                        *b = ((const struct candidate *)right)->sample;
    if (a->uses != b->uses)
        return a->uses > b->uses ? -1 : 1;
    return a < b ? -1 : 1;
}

/* The tiles that are blue all over, the most used first. */
static struct candidates list_candidates(struct scope *scope, const struct inventory *inventory) {
    struct candidates candidates = {0};
    vector_each (sample, &inventory->tiles) {
        struct main_color main = sample->tiled && sample->tile->id >= 0
                                     ? main_color_of(sample->tile)
                                     : (struct main_color){0};
        if (main.share >= ALL_WATER && main.cover >= 0.2 && is_water_blue(main.color))
            vector_push(scope, &candidates, {sample, main.color, false});
    }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof *candidates.items, compare_uses);
    return candidates;
}

/* Tries the tiles that are shades of `primary`, and the banks that are found beside them. */
static bool try_tiles(struct selection *selection, struct scope *scratch,
                      const struct candidates *candidates, const struct candidate *primary,
                      struct selector *selector) {
    VECTOR(double) ids = {0};
    vector_each (candidate, candidates)
        if (!candidate->tried && is_shade_of(primary->color, candidate->color)) {
            candidate->tried = true;
            vector_push(selection->scope, &ids, candidate->sample->tile->id);
        }
    size_t first = selection->water_stamps.count;
    *selector = (struct selector){.kind = SELECT_TILES, .numbers = ids.items, .count = ids.count};
    if (!select_water(selection, selector))
        return false;
    struct tile_counts banks = find_banks(scratch, selection, first);
    struct evidence evidence = {.animated = primary->sample->tile->cel_count > 1,
                                .textured = is_textured(primary->sample->tile),
                                .banked = banks.samples.count >= 2,
                                .color = primary->color};
    bool found = passes(scratch, selection, first, evidence);
    selection->water_stamps.count = first;
    if (!found)
        return false;
    /* A narrow stream is all banks, far from any tile that is all water. */
    vector_each (bank, &banks.samples)
        vector_push(selection->scope, &ids, bank->tile->id);
    *selector = (struct selector){.kind = SELECT_TILES, .numbers = ids.items, .count = ids.count};
    return select_water(selection, selector);
}

/* A blue background is most often a sky, so it takes a mention of water or banks of its colour. */
static bool try_background(struct selection *selection, struct scope *scratch,
                           const struct inventory *inventory, struct selector *selector) {
    const struct map *map = selection->map;
    if (alpha_of(map->background) < 255 || !is_water_blue(map->background) || !map->layers.count)
        return false;
    size_t first = selection->water_stamps.count;
    double color = map->background;
    *selector = (struct selector){.kind = SELECT_COLORS,
                                  .numbers = scope_copy(selection->scope, &color, sizeof color),
                                  .count = 1};
    select_water(selection, selector);
    struct evidence evidence = {.banked = find_banks(scratch, selection, first).samples.count >= 4,
                                .named = mentions_water(map, inventory),
                                .color = map->background};
    bool found = (evidence.named || evidence.banked) && passes(scratch, selection, first, evidence);
    if (!found)
        selection->water_stamps.count = first;
    return found;
}

/* A plain image has no tiles to go by, so each patch must convince by itself. */
static struct selectors try_picture(struct selection *selection, struct scope *scratch,
                                    const struct tile *picture) {
    struct selectors found = {0};
    pixel color = main_water_color(picture);
    if (!is_water_blue(color))
        return found;
    struct stamps stamps = draw_list_create(scratch, selection->map, &(struct water_stamps){0});
    struct verdict verdict =
        patches_judge(scratch, selection->map, &stamps,
                      (struct evidence){.color = color, .textured = true, .lowest = true});
    vector_each (point, &verdict.points) {
        const double at[] = {point->x, point->y};
        struct selector selector = {
            .kind = SELECT_AT, .numbers = scope_copy(selection->scope, at, sizeof at), .count = 2};
        if (select_water(selection, &selector))
            vector_push(selection->scope, &found, selector);
    }
    return found;
}

/* An author who names what each cell is would have named water too. */
static bool names_its_cells(const struct inventory *inventory) {
    int names = 0;
    vector_each (mark, &inventory->marks)
        names += mark->kind == MARK_INTGRID && isalpha((unsigned char)*mark->name);
    return names >= 2;
}

struct selectors guess_by_look(struct selection *selection, const struct inventory *inventory) {
    struct selectors found = {0};
    if (names_its_cells(inventory))
        return found;
    struct scope *scratch = scope_create_child(selection->scope);
    struct selector selector;
    struct candidates candidates = list_candidates(scratch, inventory);
    int tries = 0;
    vector_each (primary, &candidates)
        if (!primary->tried && tries++ < MOST_TRIES &&
            try_tiles(selection, scratch, &candidates, primary, &selector))
            vector_push(selection->scope, &found, selector);
    if (!found.count && try_background(selection, scratch, inventory, &selector))
        vector_push(selection->scope, &found, selector);
    if (!selection->map->tile_width && inventory->tiles.count == 1)
        found = try_picture(selection, scratch, inventory->tiles.items->tile);
    scope_destroy(scratch);
    return found;
}
