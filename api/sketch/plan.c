#include "api/sketch/plan.h"

#include "render/base/limits.h"

#include <ctype.h>
#include <string.h>

static const struct symbol symbols[256] = {
    ['~'] = {"water", MATERIAL_WATER},
    [SYMBOL_FALL] = {"waterfall", MATERIAL_WATER},
    ['.'] = {"grass", MATERIAL_GRASS},
    [':'] = {"sand", MATERIAL_SAND},
    ['#'] = {"stone", MATERIAL_STONE},
    [' '] = {"empty", MATERIAL_NONE},
    ['='] = {"bridge", MATERIAL_WATER},
    ['*'] = {"flowers", MATERIAL_GRASS},
    ['l'] = {"lily pads", MATERIAL_WATER},
    ['T'] = {"tree", MATERIAL_GRASS, "tree", 21},
    ['M'] = {"maple", MATERIAL_GRASS, "maple", 19},
    ['P'] = {"pine", MATERIAL_GRASS, "pine", 17},
    ['b'] = {"bush", MATERIAL_GRASS, "bush", 14},
    ['o'] = {"boulder", MATERIAL_WATER, "rock"},
    ['r'] = {"reeds", MATERIAL_WATER, "reeds", .turns = true},
    ['d'] = {"duck", MATERIAL_WATER, "duck", .turns = true},
    ['B'] = {"boat", MATERIAL_WATER, "boat", .turns = true},
};

const struct symbol *symbol_find(char character) {
    return &symbols[(uint8_t)character];
}

static struct place row_place(struct scope *scope, size_t row) {
    return (struct place){.pointer = scope_format(scope, "/tilemap/rows/%zu", row)};
}

static noreturn void fail_symbol(struct scope *scope, size_t row, size_t column, uint8_t found) {
    struct text legend = {.scope = scope};
    for (int i = 0; i < (int)COUNT(symbols); i++)
        if (symbols[i].meaning)
            text_add(&legend, "%s\"%c\" %s", legend.size ? ", " : "", i, symbols[i].meaning);
    fail_at(scope, ERROR_BAD_VALUE, row_place(scope, row),
            "Character %zu of this row%s is not a symbol of a sketch. Use one of: %s.", column + 1,
            isprint(found) ? scope_format(scope, ", \"%c\",", found) : "", text_string(&legend));
}

static void check_row(struct scope *scope, const char *text, size_t row, size_t columns) {
    size_t length = 0;
    for (; text[length]; length++)
        if (!symbol_find(text[length])->meaning)
            fail_symbol(scope, row, length, (uint8_t)text[length]);
    if (length != columns)
        fail_at(scope, ERROR_BAD_VALUE, row_place(scope, row),
                "This row has a length of %zu, and the first row has %zu. Make all rows the same "
                "length.",
                length, columns);
}

static bool has_sky_over_water(const struct plan *plan) {
    for (int row = 1; row < plan->rows; row++)
        for (int column = 0; column < plan->columns; column++)
            if (plan_material(plan, column, row) == MATERIAL_WATER &&
                plan_material(plan, column, row - 1) == MATERIAL_NONE)
                return true;
    return false;
}

struct plan plan_read(struct scope *scope, const struct names *rows, int tile_size, uint32_t seed) {
    struct place place = {.pointer = "/tilemap/rows"};
    size_t columns = rows->count ? strlen(rows->items[0]) : 0;
    if (!columns)
        fail_at(scope, ERROR_BAD_VALUE, rows->count ? row_place(scope, 0) : place,
                "A sketch needs at least one symbol. Give rows such as [\"..~~\", \".~~~\"].");
    limit_check_size(scope, (double)columns * tile_size, (double)rows->count * tile_size, place);
    for (size_t row = 0; row < rows->count; row++)
        check_row(scope, rows->items[row], row, columns);

    struct plan plan = {rows->items, (int)columns, (int)rows->count, .seed = seed};
    plan.zoom = max_int((tile_size + 8) / 32, 1);
    plan.shrink = tile_size < 12 ? 4 : tile_size < 24 ? 2 : 1;
    plan.cell = (double)tile_size / plan.zoom;
    plan.width = divide_up(plan.columns * tile_size, plan.zoom);
    plan.height = divide_up(plan.rows * tile_size, plan.zoom);
    plan.side_view = has_sky_over_water(&plan);
    return plan;
}
