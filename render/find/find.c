#include "render/find/find.h"

#include "render/find/bridges.h"
#include "render/find/falls_where.h"
#include "render/find/guess.h"
#include "render/find/roles.h"
#include "render/find/view.h"

/* Says whether the selector picks any water, and adds to the finding's `where` what gives the same.
 */
static bool apply(struct selection *selection, const struct selector *selector,
                  struct finding *finding) {
    struct selectors found = {(struct selector *)selector, 1}, *pinned = &finding->where;
    if (selector->kind == SELECT_AUTO) {
        const struct finding guess = guess_water(selection);
        found = guess.where;
        if (!selector->negated)
            finding->doubts = guess.doubts;
    } else if (!select_water(selection, selector)) {
        return selector->miss != MISS_FAILS;
    }
    for (size_t i = 0; i < found.count && (pinned->count || !selector->negated); i++) {
        vector_push(selection->scope, pinned, found.items[i]);
        pinned->items[pinned->count - 1].negated = selector->negated;
    }
    return true;
}

/* Stops at the first selector that picks nothing. `auto` may, as a map may be dry. */
static bool select_each(struct selection *selection, const struct selectors *where,
                        struct finding *finding) {
    if (!where->count || (where->count == 1 && where->items->kind == SELECT_AUTO)) {
        *finding = guess_water(selection);
        return true;
    }
    size_t first = selection->water_stamps.count, first_of_run = first;
    vector_each (selector, where) {
        if (!apply(selection, selector, finding))
            return false;
        bool last = selector + 1 == where->items + where->count;
        if (!last && selector[1].negated == selector->negated)
            continue;
        selection->selector = selector;
        if (selector->negated && first_of_run > first)
            selection_subtract(selection, first, first_of_run);
        else if (selector->negated)
            selection->water_stamps.count = first;
        first_of_run = selection->water_stamps.count;
        if (!last || selector->negated)
            selection->ponds = NULL; /* which belong to the stamps of this run */
    }
    finding->rule = finding->where.count ? RULE_GIVEN : RULE_NONE;
    return true;
}

static bool select_where(struct selection *selection, const struct selectors *where,
                         struct finding *finding) {
    if (!select_each(selection, where, finding))
        return false;
    if (finding->rule != RULE_NONE || !where->count || where->items->miss != MISS_FINDS ||
        where->items->kind == SELECT_AUTO)
        return true;
    struct selectors found = {
        scope_copy(selection->scope, where->items, where->count * sizeof *where->items),
        where->count};
    *found.items = (struct selector){.kind = SELECT_AUTO, .place = where->items->place};
    return select_each(selection, &found, finding);
}

static void find_view(struct scope *scope, const struct scene *scene, struct waters *waters) {
    waters->view = scene->map->view;
    if (waters->view == VIEW_TOP)
        return;
    struct scope *scratch = scope_create_child(scope);
    const struct overview overview = overview_create(scratch, scene->map, &waters->stamps);
    if (waters->view == VIEW_AUTO) {
        const struct view_signs signs = view_measure(scratch, scene->map, &overview);
        waters->view = view_decide(&signs);
    }
    for (size_t i = 0; waters->view == VIEW_SIDE && i < scene->bodies.count; i++)
        waters->basins[i] = basin_measure(&overview, (int)i + 1);
    scope_destroy(scratch);
}

static void stamp_water(struct scope *scope, const struct map *map,
                        const struct water_stamps *water, struct waters *waters) {
    waters->any = water->count;
    waters->stamps = draw_list_create(scope, map, water);
    if (waters->any)
        waters->reflections = roles_assign(scope, map, &waters->stamps);
}

/* Adds the art of the falls that stream to `water`. */
static void find_falls(struct scope *scope, const struct scene *scene, struct water_stamps *water,
                       struct waters *waters) {
    const struct body *bodies = scene->bodies.items;
    struct found_falls found = falls_find(scope, scene->map, &waters->stamps, waters->view);
    struct selection selection = {.scope = scope, .map = scene->map};
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const struct selectors *where = &bodies[i].falls;
        selection.body = (uint8_t)(i + 1);
        selection.water_stamps.count = 0;
        if (where->count > 1 || (where->count && where->items->kind != SELECT_AUTO))
            falls_select(&selection, where, &found);
    }
    waters->falls = found.falls;
    vector_each (fall, &found.falls)
        if (!bodies[fall->body - 1].has_still_falls)
            vector_push(scope, &waters->streaming, *fall);
    const size_t before = water->count;
    vector_each (art, &found.art)
        if (!bodies[art->stamp.body - 1].has_still_falls)
            vector_push(scope, water, *art);
    if (water->count > before)
        stamp_water(scope, scene->map, water, waters);
}

struct waters waters_find(struct scope *scope, const struct scene *scene) {
    struct waters waters = {0};
    struct selection selection = {.scope = scope, .map = scene->map};
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const struct selectors *where = &scene->bodies.items[i].where;
        selection.body = (uint8_t)(i + 1);
        if (!select_where(&selection, where, &waters.findings[i]))
            select_refuse(&selection);
    }
    stamp_water(scope, scene->map, &selection.water_stamps, &waters);
    find_view(scope, scene, &waters);
    if (scene->bodies.count)
        find_falls(scope, scene, &selection.water_stamps, &waters);
    if (waters.any && waters.view == VIEW_TOP)
        bridges_find(scope, scene->map, &waters.stamps);
    return waters;
}

bool map_has_water(struct scope *scope, const struct map *map, const struct selectors *where) {
    struct selection selection = {.scope = scope_create_child(scope), .map = map, .body = 1};
    struct finding finding = {0};
    bool found = select_where(&selection, where ? where : &(struct selectors){0}, &finding) &&
                 finding.rule != RULE_NONE;
    scope_destroy(selection.scope);
    return found;
}
