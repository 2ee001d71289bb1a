#include "render/find/find.h"

#include "render/find/guess.h"
#include "render/find/roles.h"

static struct finding guess(struct selection *selection) {
    struct inventory inventory = inventory_create(selection->scope, selection->map);
    struct finding finding = {RULE_MARKS, guess_by_marks(selection, &inventory)};
    if (!finding.where.count)
        finding = (struct finding){RULE_LOOK, guess_by_look(selection, &inventory)};
    finding.rule = finding.where.count ? finding.rule : RULE_NONE;
    return finding;
}

struct waters waters_find(struct scope *scope, const struct scene *scene) {
    struct waters waters = {0};
    struct selection selection = {.scope = scope, .map = scene->map};
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const struct selectors *where = &scene->bodies.items[i].where;
        selection.body = (uint8_t)(i + 1);
        waters.findings[i] =
            where->count ? (struct finding){RULE_GIVEN, *where} : guess(&selection);
        vector_each (selector, where)
            if (!select_water(&selection, selector))
                select_refuse(&selection);
    }
    waters.any = selection.water_stamps.count;
    waters.stamps = draw_list_create(scope, scene->map, &selection.water_stamps);
    if (waters.any)
        waters.reflections = roles_assign(scope, scene->map, &waters.stamps);
    return waters;
}

bool map_has_water(struct scope *scope, const struct map *map, const struct selectors *where) {
    struct selection selection = {.scope = scope_create_child(scope), .map = map, .body = 1};
    bool found = (where && where->count) || guess(&selection).rule != RULE_NONE;
    for (size_t i = 0; where && found && i < where->count; i++)
        found = select_water(&selection, &where->items[i]);
    scope_destroy(selection.scope);
    return found;
}
