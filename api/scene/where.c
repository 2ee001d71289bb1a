#include "api/scene/parts.h"

#include <string.h>

static const struct {
    const char *key;
    enum selector_kind kind;
    enum mark_kind mark;
} forms[] = {
    {"terrain", SELECT_MARK, MARK_TERRAIN},
    {"layer", SELECT_LAYER, 0},
    {"at", SELECT_AT, 0},
    {"mask", SELECT_MASK, 0},
    {"rect", SELECT_RECT, 0},
};

static struct selector read_selector(const struct cursor *object) {
    struct cursor value = cursor_key(object, json_object_iter_key(json_object_iter(object->value)));
    size_t form = 0;
    while (form < COUNT(forms) - 1 && strcmp(forms[form].key, value.key) != 0)
        form++;
    return (struct selector){
        .kind = forms[form].kind,
        .place = cursor_place(&value),
        .mark = forms[form].mark,
        .name = json_string_value(value.value),
        .at = cursor_point(&value),
        .size = {cursor_number_at(&value, 2), cursor_number_at(&value, 3)},
        .mask = forms[form].kind == SELECT_MASK ? cursor_image(&value) : NULL,
    };
}

struct selectors where_read(const struct cursor *where) {
    struct selectors selectors = {0};
    for (size_t i = 0; i < cursor_count(where); i++) {
        struct cursor selector = cursor_nth(where, i);
        vector_push(where->document->scope, &selectors, read_selector(&selector));
    }
    return selectors;
}
