/*
 * Lists candidates (marks.c, regions.c), measures each (features.c), weighs it (evidence.c), and
 * hands those that pass to the selectors, which take the shore to the pixel. So the `where` of a
 * finding always gives the same water again.
 */
#include "render/find/guess.h"

#include "render/base/parallel.h"
#include "render/base/random.h"
#include "render/find/features.h"
#include "render/find/view.h"

#include <ctype.h>

enum {
    MOST_REGIONS = 12, /* that are selected, each at the cost of a pass over the map */
    MOST_DOUBTS = 8
};

struct guessing {
    struct selection *selection;
    struct scope *scratch;
    struct finding finding;
    struct map_facts facts;
    struct table wet; /* the items that have been made water */
};

/* The outlines of a layer share one position, so they are told apart by their bounds. */
static uint64_t key_of(const struct water_stamp *water_stamp) {
    uint32_t position = (uint32_t)water_stamp->position;
    if (water_stamp->position == SIZE_MAX) {
        const struct item *outline = &water_stamp->stamp.item;
        struct rect box = transform_bounds(outline->to_map, outline->tile->cels->source);
        const int sides[] = {box.x, box.y, box.width, box.height};
        for (size_t i = 0; i < COUNT(sides); i++)
            position = random_mix(position, (uint32_t)sides[i]);
    }
    return (uint64_t)water_stamp->layer << 32 | position;
}

static struct water_stamps stamps_from(const struct selection *selection, size_t first) {
    size_t count = selection->water_stamps.count - first;
    return (struct water_stamps){count ? selection->water_stamps.items + first : NULL, count};
}

static bool adds_water(const struct guessing *guessing, struct water_stamps stamps) {
    vector_each (water_stamp, &stamps)
        if (!table_get(&guessing->wet, key_of(water_stamp)))
            return true;
    return false;
}

/* The first water that is kept gives the rule and the reason. */
static void keep(struct guessing *guessing, enum rule rule, struct selectors where,
                 const struct features *features, struct water_stamps stamps) {
    struct scope *scope = guessing->selection->scope;
    struct finding *finding = &guessing->finding;
    if (finding->rule == RULE_NONE) {
        finding->rule = rule;
        finding->reason = evidence_reason(scope, features);
    }
    vector_each (selector, &where)
        vector_push(scope, &finding->where, *selector);
    vector_each (water_stamp, &stamps)
        table_set(&guessing->wet, key_of(water_stamp), guessing);
}

static void doubt(struct guessing *guessing, struct selectors where,
                  const struct features *features) {
    struct scope *scope = guessing->selection->scope;
    if (guessing->finding.doubts.count < MOST_DOUBTS && where.count)
        vector_push(scope, &guessing->finding.doubts, {where, evidence_reason(scope, features)});
}

/* Says whether it added water that the map draws and calls so outright. */
static bool judge_mark(struct guessing *guessing, const struct marked *marked) {
    struct selection *selection = guessing->selection;
    size_t first = selection->water_stamps.count;
    select_water(selection, &marked->selector);
    struct water_stamps stamps = stamps_from(selection, first);
    bool adds = adds_water(guessing, stamps);
    struct features features = features_of_mark(marked, selection, guessing->facts);
    enum verdict verdict = evidence_verdict(evidence_score(&features));
    if (verdict == VERDICT_WATER && adds) {
        keep(guessing, RULE_MARKS, marked->where, &features, stamps);
        if (!guessing->facts.marked_color)
            guessing->facts.marked_color = selection->primary.color;
        return marked->naming == NAMING_WATER &&
               (selection->primary.area || features.of[FEATURE_PAINTED] > 0);
    }
    if (verdict == VERDICT_DOUBTFUL && adds)
        doubt(guessing, marked->where, &features);
    selection->water_stamps.count = first;
    return false;
}

static void judge_marks(struct guessing *guessing, const struct marked_list *list) {
    bool drawn = false;
    vector_each (marked, list) {
        if (marked > list->items && (marked->selector.kind != marked[-1].selector.kind ||
                                     marked->selector.mark != marked[-1].selector.mark))
            guessing->facts.marks_art = drawn;
        drawn |= judge_mark(guessing, marked);
    }
    guessing->facts.mentions_water = list->count;
    guessing->facts.marks_water = guessing->finding.where.count;
}

/* Points on one picture share a stamp, so only tiles can be seen to add nothing. */
static void add_region(struct guessing *guessing, struct selectors where,
                       const struct features *features) {
    struct selection *selection = guessing->selection;
    vector_each (selector, &where) {
        size_t first = selection->water_stamps.count;
        if (!select_water(selection, selector))
            continue;
        struct water_stamps stamps = stamps_from(selection, first);
        if (selector->kind == SELECT_AT || adds_water(guessing, stamps))
            keep(guessing, RULE_LOOK, (struct selectors){selector, 1}, features, stamps);
        else
            selection->water_stamps.count = first;
    }
}

/* A plain image's view is too unsure to judge its water by. */
static bool is_side_view(struct scope *scope, const struct map *map,
                         const struct water_stamps *known) {
    if (!map->tile_height || map->view != VIEW_AUTO)
        return map->tile_height && map->view == VIEW_SIDE;
    const struct stamps stamps = draw_list_create(scope, map, known);
    const struct overview overview = overview_create(scope, map, &stamps);
    const struct view_signs signs = view_measure(scope, map, &overview);
    return view_is_surely_side(&signs);
}

/* Two looks at the map, which are taken side by side. */
struct looking {
    const struct map *map;
    const struct water_stamps *known;
    struct survey survey;
    bool side_view;
};

static void look_at_map(struct scope *scope, void *context, int index) {
    struct looking *looking = context;
    if (index)
        looking->side_view = is_side_view(scope, looking->map, looking->known);
    else
        looking->survey = survey_create(scope, looking->map, looking->known);
}

static void judge_regions(struct guessing *guessing, struct water_stamps known) {
    struct scope *scope = guessing->selection->scope;
    struct looking looking = {guessing->selection->map, &known};
    parallel_try(guessing->scratch, 2, look_at_map, &looking);
    struct survey survey = looking.survey;
    survey.side_view = looking.side_view;
    struct regions regions = regions_cut(guessing->scratch, &survey);
    struct features *features = features_of_regions(guessing->scratch, &regions, guessing->facts);
    for (size_t i = 0, added = 0; i < regions.list.count; i++) {
        const struct region *region = regions.list.items[i];
        enum verdict verdict = evidence_verdict(evidence_score(&features[i]));
        if (verdict == VERDICT_WATER && added++ < MOST_REGIONS)
            add_region(guessing, region_selectors(scope, &survey, region), &features[i]);
        else if (verdict != VERDICT_DRY && guessing->finding.doubts.count < MOST_DOUBTS)
            doubt(guessing, region_selectors(scope, &survey, region), &features[i]);
    }
}

static bool names_its_cells(const struct inventory *inventory) {
    int names = 0;
    vector_each (mark, &inventory->marks)
        names += mark->kind == MARK_INTGRID && isalpha((unsigned char)*mark->name);
    return names >= 2;
}

struct finding guess_water(struct selection *selection) {
    struct scope *scratch = scope_create_child(selection->scope);
    struct inventory inventory = inventory_create(scratch, selection->map);
    struct marked_list marks = marks_list(selection->scope, selection->map, &inventory);
    struct guessing guessing = {
        selection,
        scratch,
        {RULE_NONE, .reason = "Nothing is called water or looks enough like it."},
        {.names_cells = names_its_cells(&inventory)},
        {.scope = scratch}};
    size_t first = selection->water_stamps.count;
    judge_marks(&guessing, &marks);
    judge_regions(&guessing, stamps_from(selection, first));
    scope_destroy(scratch);
    return guessing.finding;
}
