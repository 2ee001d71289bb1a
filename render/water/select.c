#include "render/water/select.h"

#include "render/base/limits.h"
#include "render/base/text.h"

static const char *const mark_nouns[] = {
    [MARK_TILESET] = "tileset",   [MARK_TERRAIN] = "terrain",       [MARK_CLASS] = "class",
    [MARK_PROPERTY] = "property", [MARK_INTGRID] = "IntGrid value", [MARK_NAME] = "object",
};

enum {
    MOST_NAMES = 200
};

static void add_marks(struct scope *scope, struct names *names, const struct marks *marks,
                      enum mark_kind kind) {
    vector_each (mark, marks)
        if (mark->kind == kind && names->count < MOST_NAMES)
            names_add(scope, names, mark->name);
}

/* The names that the selector could have given. */
static struct names names_in_use(const struct selection *selection) {
    const struct selector *selector = selection->selector;
    struct names names = {0};
    vector_each (layer, &selection->map->layers) {
        if (selector->kind != SELECT_LAYER)
            vector_each (item, &layer->items)
                add_marks(selection->scope, &names, &item->tile->marks, selector->mark);
        else if (layer->items.count && names.count < MOST_NAMES)
            names_add(selection->scope, &names, layer->name);
    }
    return names;
}

static noreturn void fail_unnamed(const struct selection *selection) {
    const struct selector *selector = selection->selector;
    struct scope *scope = selection->scope;
    struct names names = names_in_use(selection);
    const char *noun = selector->kind == SELECT_LAYER ? "layer" : mark_nouns[selector->mark];
    fail_at(scope, ERROR_NO_WATER, selector->place,
            "No water is drawn with the %s \"%s\".%s The %s names in use are: %s.", noun,
            selector->name, names_suggest(scope, &names, selector->name), noun,
            names_join(scope, &names));
}

static const struct {
    bool (*select)(struct selection *);
    const char *trouble; /* when it finds nothing; NULL where a name was given */
} ways[] = {
    [SELECT_LAYER] = {select_tiles, NULL},
    [SELECT_MARK] = {select_tiles, NULL},
    [SELECT_AT] = {select_at, "There is no water at that point. Give a point in open water"},
    [SELECT_MASK] = {select_mask,
                     "The mask is black or transparent all over. Paint the water white"},
    [SELECT_RECT] = {select_rect,
                     "The rectangle covers none of the map. Give [x, y, width, height]"},
};

void select_water(struct selection *selection) {
    const struct selector *selector = selection->selector;
    if (ways[selector->kind].select(selection))
        return;
    if (!ways[selector->kind].trouble)
        fail_unnamed(selection);
    fail_at(selection->scope, ERROR_NO_WATER, selector->place, "%s; the map is %dx%d pixels.",
            ways[selector->kind].trouble, selection->map->width, selection->map->height);
}

void select_by_name(struct selection selection) {
    static const struct selector guesses[] = {
        {.kind = SELECT_MARK, .mark = MARK_TERRAIN, .name = "water"},
        {.kind = SELECT_LAYER, .name = "water"},
    };
    size_t before = selection.wettings->count;
    for (size_t i = 0; i < COUNT(guesses) && selection.wettings->count == before; i++) {
        selection.selector = &guesses[i];
        select_tiles(&selection);
    }
}

void selection_spend(struct selection *selection, double pixels) {
    selection->work += pixels;
    limit_check(selection->scope, LIMIT_ART, selection->work, selection->selector->place);
}
