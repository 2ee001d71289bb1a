#include "api/scene/parts.h"

#include "api/files/bytes.h"

#include <string.h>

static const struct form {
    const char *key;
    enum selector_kind kind;
    enum mark_kind mark;
} forms[] = {
    {"terrain", SELECT_MARK, MARK_TERRAIN},
    {"tileset", SELECT_MARK, MARK_TILESET},
    {"intgrid", SELECT_MARK, MARK_INTGRID},
    {"property", SELECT_MARK, MARK_PROPERTY},
    {"class", SELECT_MARK, MARK_CLASS},
    {"objects", SELECT_OBJECTS, MARK_NAME},
    {"layer", SELECT_LAYER},
    {"tiles", SELECT_TILES},
    {"colors", SELECT_COLORS},
    {"at", SELECT_AT},
    {"mask", SELECT_MASK},
    {"rect", SELECT_RECT},
    {"polygon", SELECT_POLYGON},
};

/* A list of numbers, of colours or of points, as plain numbers. */
static void read_numbers(struct scope *scope, struct selector *selector, const json_t *list) {
    double *numbers = NEW(scope, double, 2 * json_array_size(list));
    json_each (item, list) {
        pixel color = 0;
        if (json_is_string(item) && color_parse(json_string_value(item), &color))
            numbers[selector->count++] = color;
        if (json_is_number(item))
            numbers[selector->count++] = json_number_value(item);
        json_each (coordinate, item)
            numbers[selector->count++] = json_number_value(coordinate);
    }
    selector->numbers = numbers;
}

static struct selector read_selector(const struct cursor *object) {
    struct scope *scope = object->document->scope;
    if (json_is_string(object->value))
        return (struct selector){.kind = SELECT_AUTO, .place = cursor_place(object)};
    struct cursor value = cursor_key(object, json_object_iter_key(json_object_iter(object->value)));
    if (strcmp(value.key, "not") == 0) {
        struct selector selector = read_selector(&value);
        selector.negated = true;
        return selector;
    }
    const struct form *form = forms;
    while (form < forms + COUNT(forms) - 1 && strcmp(form->key, value.key) != 0)
        form++;
    struct selector selector = {
        .kind = form->kind, .place = cursor_place(&value), .mark = form->mark};
    read_numbers(scope, &selector, value.value);
    if (form->kind == SELECT_MASK) {
        selector.mask = cursor_image(&value);
        selector.mask_path = json_string_value(value.value);
    } else if (json_is_number(value.value)) {
        selector.name = scope_format(scope, "%.0f", json_number_value(value.value));
    } else {
        selector.name = json_string_value(value.value);
    }
    return selector;
}

struct selectors where_read(const struct cursor *where) {
    struct selectors selectors = {0};
    cursor_each (selector, where) {
        vector_push(where->document->scope, &selectors, read_selector(&selector));
        /* One of a list of bodies must not take the water of the others. */
        if (cursor_is_shared(&selector))
            selectors.items[selector_index].miss = where->parent->key ? MISS_FINDS : MISS_SKIPS;
    }
    if (selectors.count && selectors.items->negated)
        fail_at(where->document->scope, ERROR_BAD_VALUE, cursor_place(where),
                "\"not\" takes away from the selectors before it, and %s starts with one. To "
                "correct the water that is found, write [\"auto\", {\"not\": ...}].",
                cursor_name(where));
    return selectors;
}

static json_t *plain_number(double number) {
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *write_value(const struct selector *selector) {
    if (selector->name || selector->mask)
        return json_string(selector->name ? selector->name : selector->mask_path);
    json_t *list = json_array();
    for (const double *at = selector->numbers; at < selector->numbers + selector->count; at++) {
        if (selector->kind == SELECT_COLORS) {
            json_array_append_new(list, json_sprintf("#%06x", __builtin_bswap32((pixel)*at) >> 8));
        } else if (selector->kind == SELECT_POLYGON) {
            json_array_append_new(list,
                                  json_pack("[o, o]", plain_number(at[0]), plain_number(at[1])));
            at++;
        } else {
            json_array_append_new(list, plain_number(*at));
        }
    }
    return list;
}

static json_t *write_selector(const struct selector *selector) {
    for (const struct form *form = forms; form < forms + COUNT(forms); form++)
        if (form->kind == selector->kind &&
            (form->kind != SELECT_MARK || form->mark == selector->mark))
            return json_pack("{s:o}", form->key, write_value(selector));
    return json_string("auto");
}

json_t *where_write(struct scope *scope, const struct selectors *selectors) {
    json_t *list = json_owned(scope, json_array());
    vector_each (selector, selectors) {
        json_t *item = write_selector(selector);
        json_array_append_new(list, selector->negated ? json_pack("{s:o}", "not", item) : item);
    }
    return selectors->count == 1 ? json_array_get(list, 0) : list;
}
