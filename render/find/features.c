#include "render/find/features.h"

#include "render/find/pool.h"

#include <stdlib.h>

enum {
    SHORE_SAMPLES = 3,     /* past a bank's own outline */
    SHALLOWS_SAMPLES = 16, /* past other shades of the water */
    MANY_PATCHES = 16,
    LAKE_TILES = 100,
    MINT_BLUE = 170,  /* a green with this much blue is a sky sooner than grass */
    PICTURE_TILE = 16 /* the side that a plain image's tiles are taken to have */
};

static const char dry_words[] =
    " ice frozen snow sky cloud roof house building carpet rug glass window bed ";
static const char crossing_words[] = " bridge dock pier jetty raft boat ship lily lilie lilypad ";

struct features features_of_mark(const struct marked *marked, const struct selection *selection,
                                 struct map_facts facts) {
    const struct selector *selector = &marked->selector;
    const struct main_color art = selection->primary;
    const bool by_mark = selector->kind == SELECT_MARK;
    struct features features = features_unknown();
    double *of = features.of;
    of[FEATURE_NAMED] = marked->naming == NAMING_WATER;
    of[FEATURE_MENTIONED] = marked->naming == NAMING_MENTION;
    of[FEATURE_PAINTED] =
        by_mark && (selector->mark == MARK_TERRAIN || selector->mark == MARK_INTGRID);
    of[FEATURE_ROUGH] = facts.marks_art && (selector->kind == SELECT_OBJECTS ||
                                            (by_mark && selector->mark == MARK_TILESET));
    of[FEATURE_GRASS_OR_LAVA] =
        selection->grass_share > 0 || looks_like_grass(art.color) || looks_like_lava(art.color);
    if (art.area) {
        of[FEATURE_OFF_BLUE] = degrees_off_blue(art.color);
        of[FEATURE_SATURATION] = saturation(art.color);
        of[FEATURE_EARTH] = looks_like_earth(art.color);
        of[FEATURE_PLAIN] = art.share >= ALL_WATER && art.cover >= 0.4;
    }
    return features;
}

/* What the names of a tile and of its layer say. */
struct names_say {
    bool read, water, dry, crossing;
};

/* Sums over a region's samples, and over the steps from them to their neighbours. */
struct sums {
    double animated, top, bottom, border;
    double pairs, changes, contrast;
    double edges, banks, raised, blurred, crossed, joined;
    double shores, open, earth, bluer;
    double corners;
    double sand, upper_shores, upper_sand;
};

struct measuring {
    const struct regions *regions;
    struct names_say *names; /* by a source's number */
    const struct region *region;
    struct sums sums;
};

static void read_name(struct names_say *say, const char *name) {
    say->water |= name_says_water(name) != NAMING_OTHER;
    say->dry |= name_has_word(name, dry_words);
    say->crossing |= name_has_word(name, crossing_words);
}

static struct names_say names_of(const struct measuring *measuring, const struct source *source) {
    struct names_say *say = &measuring->names[source->number];
    if (say->read || !source->tile)
        return *say;
    say->read = true;
    read_name(say, source->layer->name);
    vector_each (mark, &source->tile->marks)
        if (mark->kind != MARK_PROPERTY)
            read_name(say, mark->name);
    return *say;
}

static bool is_inside(const struct measuring *measuring, int x, int y) {
    const struct rect grid = measuring->regions->survey->grid;
    return rect_holds(grid, x, y) &&
           measuring->regions->tones[rect_index(grid, x, y)] == measuring->region->tone;
}

static int blueness(pixel color) {
    return channel_of(color, 2) - max_int(channel_of(color, 0), channel_of(color, 1));
}

/* Looks outward from the edge for the land. */
static void add_shore(struct measuring *measuring, int x, int y, int step_x, int step_y) {
    const struct survey *survey = measuring->regions->survey;
    const pixel own = measuring->region->color;
    pixel land = 0;
    bool open = false, earth = false;
    for (int i = 0, seen = 0; i < SHALLOWS_SAMPLES && seen < SHORE_SAMPLES && !open; i++) {
        x += step_x, y += step_y;
        if (!rect_holds(survey->grid, x, y) || is_inside(measuring, x, y))
            break;
        pixel color = survey_spot(survey, x, y).color;
        if (alpha_of(color) < LEAST_ALPHA)
            break;
        bool shallows = !seen && is_shade_of(own, color);
        seen += !shallows;
        land = shallows && land ? land : color;
        open = !shallows && (looks_like_grass(color) || looks_like_sand(color));
        earth |= open || (!shallows && looks_like_earth(color));
    }
    if (!land)
        return;
    struct sums *sums = &measuring->sums;
    sums->shores++;
    sums->open += open;
    sums->earth += earth;
    bool sand = open && looks_like_sand(land);
    sums->sand += sand;
    sums->upper_shores += step_y < 0;
    sums->upper_sand += step_y < 0 && sand;
    sums->bluer += blueness(own) - blueness(land);
}

static void add_edge(struct measuring *measuring, int x, int y, int step_x, int step_y) {
    const struct survey *survey = measuring->regions->survey;
    if (!rect_holds(survey->grid, x + step_x, y + step_y) ||
        is_inside(measuring, x + step_x, y + step_y))
        return;
    struct spot inner = survey_spot(survey, x, y),
                outer = survey_spot(survey, x + step_x, y + step_y);
    const struct source *own = survey->sources[inner.stamp], *other = survey->sources[outer.stamp];
    struct sums *sums = &measuring->sums;
    sums->edges++;
    sums->joined += outer.wet;
    bool shade = is_shade_of(measuring->region->color, outer.color);
    sums->banks += inner.stamp == outer.stamp && source_is_tile(own) && !shade;
    sums->blurred += !source_is_tile(own) && belongs_with(measuring->region->color, outer.color);
    sums->raised += own->layer != other->layer && inner.stamp > outer.stamp && other->tile;
    sums->crossed += outer.stamp > inner.stamp && names_of(measuring, other).crossing;
    /* An edge ends where the sample beside it is outside, or the one beyond that is inside. */
    sums->corners += !is_inside(measuring, x - step_y, y + step_x) ||
                     is_inside(measuring, x - step_y + step_x, y + step_x + step_y);
    add_shore(measuring, x, y, step_x, step_y);
}

static void add_sample(struct measuring *measuring, int x, int y) {
    const struct survey *survey = measuring->regions->survey;
    struct spot spot = survey_spot(survey, x, y);
    const struct tile *tile = survey->sources[spot.stamp]->tile;
    struct sums *sums = &measuring->sums;
    sums->animated += tile && tile->cel_count > 1;
    sums->top += y == 0;
    sums->bottom += y == survey->grid.height - 1;
    sums->border += !rect_holds(rect_grow(survey->grid, -1), x, y);
    bool inner = is_inside(measuring, x - 1, y) && is_inside(measuring, x + 1, y) &&
                 is_inside(measuring, x, y - 1) && is_inside(measuring, x, y + 1);
    if (inner) {
        /* Along rows only, since a sky changes from top to bottom. */
        int change = abs(brightness(spot.color) - brightness(survey_spot(survey, x + 1, y).color));
        sums->pairs++;
        sums->changes += change > 1;
        sums->contrast += change;
        return;
    }
    add_edge(measuring, x, y, -1, 0);
    add_edge(measuring, x, y, 1, 0);
    add_edge(measuring, x, y, 0, -1);
    add_edge(measuring, x, y, 0, 1);
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static void measure_color(double *of, pixel color) {
    of[FEATURE_OFF_BLUE] = degrees_off_blue(color);
    of[FEATURE_SATURATION] = saturation(color);
    of[FEATURE_BRIGHTNESS] = brightness(color);
    of[FEATURE_WHITENESS] =
        min_int(channel_of(color, 0), min_int(channel_of(color, 1), channel_of(color, 2)));
}

/* The background has no names but the map's. */
static void measure_names(double *of, const struct measuring *measuring, struct map_facts facts) {
    const struct source *source = measuring->region->source;
    struct names_say say = names_of(measuring, source);
    of[FEATURE_MENTIONED] = source->tile ? say.water : facts.mentions_water && !facts.marks_water;
    of[FEATURE_NAMED_DRY] = say.dry && !say.water;
    of[FEATURE_UNMARKED] =
        facts.names_cells ||
        (facts.marked_color && !is_tone_of(facts.marked_color, measuring->region->color));
    of[FEATURE_BACKDROP] = measuring->regions->survey->map->tile_width &&
                           (!source->tile || source->layer->kind == LAYER_IMAGE);
}

static void measure_samples(double *of, struct measuring *measuring) {
    const struct survey *survey = measuring->regions->survey;
    const struct region *region = measuring->region;
    const struct rect inside = rect_grow(survey->grid, -1);
    double area = (double)region->area, largest = 0, filled = 0, enclosed = 0, bands = 0;
    vector_each (patch, &region->patches) {
        patch_each(x, y, patch) add_sample(measuring, x, y);
        double own = (double)patch->area, box = (double)rect_area(patch->bounds);
        largest = fmax(largest, own);
        filled += own * own / box;
        enclosed +=
            own * (rect_area(rect_intersect(patch->bounds, inside)) == rect_area(patch->bounds));
        bands += own * (patch->bounds.width == survey->grid.width &&
                        patch->bounds.height * 2 < survey->grid.height);
    }
    const struct sums *sums = &measuring->sums;
    double tiles =
        (double)survey->step / (survey->map->tile_height ? survey->map->tile_height : PICTURE_TILE);
    of[FEATURE_ANIMATED] = sums->animated / area;
    of[FEATURE_TEXTURE] = ratio(sums->changes, sums->pairs);
    of[FEATURE_CONTRAST] = ratio(sums->contrast, sums->pairs);
    of[FEATURE_BANKS] = ratio(sums->banks, sums->edges);
    of[FEATURE_RAISED] = ratio(sums->raised, sums->edges);
    of[FEATURE_BLURRED] = ratio(sums->blurred, sums->edges);
    of[FEATURE_CROSSED] = sums->crossed > 0;
    of[FEATURE_OPEN_SHORE] = ratio(sums->open, sums->shores);
    of[FEATURE_EARTH_SHORE] = ratio(sums->earth, sums->shores);
    of[FEATURE_BLUER] = ratio(sums->bluer, sums->shores);
    of[FEATURE_SIZE] = fmax(largest, area / MANY_PATCHES) * tiles * tiles;
    of[FEATURE_THICKNESS] = ratio(area * tiles, sums->edges);
    of[FEATURE_FILL] = filled / area;
    of[FEATURE_BAND] = bands / area;
    /* The map's edge cuts any shape straight. */
    if (enclosed * 2 > area) {
        of[FEATURE_BOXY] = filled / area;
        of[FEATURE_CORNERS] = sums->corners / (double)region->patches.count;
    }
    of[FEATURE_MAP_SHARE] = area / (double)rect_area(survey->grid);
    of[FEATURE_TOP] = sums->top / survey->grid.width;
    of[FEATURE_TOP_HEAVY] = (sums->top - sums->bottom) / survey->grid.width;
}

/* Broad grass and sand are seen from above. From the side they are thin strips. */
static double open_share(const struct survey *survey) {
    double open = 0, drawn = 0;
    pixel last = 0;
    bool is_open = false;
    for (size_t i = 0; i < rect_area(survey->grid); i++) {
        pixel color = survey->spots[i].color;
        if (color != last)
            is_open = looks_like_sand(color) ||
                      (looks_like_grass(color) && channel_of(color, 2) < MINT_BLUE);
        last = color;
        open += is_open;
        drawn += alpha_of(color) >= LEAST_ALPHA;
    }
    return ratio(open, drawn);
}

/* Builds on the other features. Only an enclosed region has FEATURE_BOXY. */
static void measure_setting(double *of, const struct sums *sums, double open) {
    /* A roof has sand or grass all round it too, but seldom runs off the map. */
    if (isnan(of[FEATURE_BOXY])) {
        of[FEATURE_BEACH] = fmin(sums->sand / fmax(sums->shores, 1),
                                 sums->upper_sand / fmax(sums->upper_shores, 1));
        of[FEATURE_OUTFLOW] = open * (1 - of[FEATURE_TOP]);
    }
    of[FEATURE_LAKE] = open * of[FEATURE_OPEN_SHORE] * (1 - of[FEATURE_FILL]) * 2 *
                       fmin(of[FEATURE_SIZE] / LAKE_TILES, 1);
}

/* Seen from the side, water may be a box in any ground, and it is the ground that has banks. */
static void measure_place(double *of, const struct measuring *measuring, struct map_facts facts) {
    static const enum feature from_the_top[] = {
        FEATURE_BOXY,        FEATURE_CORNERS,    FEATURE_RAISED, FEATURE_AROUND,
        FEATURE_EARTH_SHORE, FEATURE_OPEN_SHORE, FEATURE_BANKS,  FEATURE_CHANNEL};
    const struct survey *survey = measuring->regions->survey;
    const struct sums *sums = &measuring->sums;
    if (sums->joined && color_bucket(facts.marked_color) == color_bucket(measuring->region->color))
        of[FEATURE_CHANNEL] = of[FEATURE_THICKNESS];
    if (sums->border > 0.8 * 2 * (survey->grid.width + survey->grid.height))
        of[FEATURE_AROUND] = of[FEATURE_TEXTURE];
    if (!survey->side_view)
        return;
    const struct pool_shape shape = pool_measure(survey, measuring->region);
    of[FEATURE_SURFACE] = shape.surface;
    of[FEATURE_POOL] = shape.held;
    for (size_t i = 0; i < COUNT(from_the_top); i++)
        of[from_the_top[i]] = NAN;
}

struct features *features_of_regions(struct scope *scope, const struct regions *regions,
                                     struct map_facts facts) {
    struct features *all = NEW(scope, struct features, regions->list.count);
    struct names_say *names = NEW(scope, struct names_say, regions->survey->source_count);
    const bool plain_image = !regions->survey->map->tile_width;
    const double open = plain_image ? open_share(regions->survey) : 0;
    for (size_t i = 0; i < regions->list.count; i++) {
        struct measuring measuring = {regions, names, regions->list.items[i]};
        all[i] = features_unknown();
        measure_color(all[i].of, measuring.region->color);
        measure_names(all[i].of, &measuring, facts);
        measure_samples(all[i].of, &measuring);
        if (plain_image)
            measure_setting(all[i].of, &measuring.sums, open);
        else
            measure_place(all[i].of, &measuring, facts);
    }
    return all;
}
