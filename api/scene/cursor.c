#include "api/scene/cursor.h"

#include "api/files/bytes.h"
#include "render/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *own_type(const json_t *declaration) {
    const char *type = json_string_value(json_object_get(declaration, "type"));
    return type ? type : "";
}

json_t *declared(const json_t *types, const json_t *declaration, const char *attribute) {
    for (; declaration; declaration = json_object_get(types, own_type(declaration))) {
        json_t *value = json_object_get(declaration, attribute);
        if (value)
            return value;
    }
    return NULL;
}

const char *declared_type(const json_t *types, const json_t *declaration) {
    const char *type = own_type(declaration);
    for (const json_t *named; (named = json_object_get(types, type));)
        type = own_type(named);
    return type;
}

bool declared_allows_auto(const json_t *types, const json_t *declaration) {
    const char *usual = json_string_value(declared(types, declaration, "default"));
    return usual && strcmp(usual, "auto") == 0;
}

json_t *cursor_declared(const struct cursor *cursor, const char *attribute) {
    return declared(cursor->document->types, cursor->declaration, attribute);
}

const char *cursor_type(const struct cursor *cursor) {
    return declared_type(cursor->document->types, cursor->declaration);
}

/* How well a value fits a form: 0 if it is another kind of JSON altogether. */
static int fit_of(const json_t *types, const json_t *form, json_t *value) {
    const char *type = declared_type(types, form), *key = NULL;
    if (strcmp(type, "object") == 0) {
        json_t *member = NULL, *keys = declared(types, form, "keys");
        int fit = json_is_object(value);
        json_object_foreach (value, key, member)
            fit += json_object_get(keys, key) != NULL;
        key = json_string_value(json_array_get(declared(types, form, "required"), 0));
        return key && json_object_get(value, key) ? fit + 1000 : fit;
    }
    if (strcmp(type, "list") == 0)
        return json_is_array(value);
    if (strcmp(type, "boolean") == 0)
        return json_is_boolean(value);
    if (strcmp(type, "number") == 0 || strcmp(type, "integer") == 0)
        return json_is_number(value);
    return json_is_string(value);
}

static struct cursor settle(struct cursor cursor) {
    cursor.given = cursor.value;
    if (!cursor.given)
        cursor.value = cursor_declared(&cursor, "default");
    json_t *forms = cursor_declared(&cursor, "forms"), *form = NULL;
    size_t index = 0;
    int best = 0;
    json_array_foreach (forms, index, form) {
        int fit = fit_of(cursor.document->types, form, cursor.value);
        if (fit > best) {
            best = fit;
            cursor.declaration = form;
        }
    }
    return cursor;
}

struct cursor cursor_root(const struct document *document, json_t *value, json_t *declaration) {
    return settle(
        (struct cursor){.document = document, .value = value, .declaration = declaration});
}

struct cursor cursor_key(const struct cursor *object, const char *key) {
    json_t *keys = cursor_declared(object, "keys");
    return settle((struct cursor){
        .document = object->document,
        .value = json_object_get(object->value, key),
        .declaration = keys ? json_object_get(keys, key) : cursor_declared(object, "items"),
        .parent = object,
        .key = key,
    });
}

struct cursor cursor_item(const struct cursor *list, size_t index) {
    return settle((struct cursor){
        .document = list->document,
        .value = json_array_get(list->value, index),
        .declaration = cursor_declared(list, "items"),
        .parent = list,
        .index = index,
    });
}

static void add_step(struct text *text, const struct cursor *cursor, bool as_pointer) {
    if (!cursor->key) {
        text_add(text, "%zu", cursor->index);
        return;
    }
    for (const char *at = cursor->key; *at; at++)
        if (as_pointer && (*at == '~' || *at == '/'))
            text_add(text, "~%d", *at == '/');
        else
            text_add(text, "%c", *at);
}

static void add_path(struct text *text, const struct cursor *cursor, bool as_pointer) {
    if (!cursor->parent)
        return;
    add_path(text, cursor->parent, as_pointer);
    if (as_pointer || cursor->parent->parent)
        text_add(text, as_pointer ? "/" : ".");
    add_step(text, cursor, as_pointer);
}

struct place cursor_place(const struct cursor *cursor) {
    struct text pointer = {.scope = cursor->document->scope};
    add_path(&pointer, cursor, true);
    return (struct place){.file = cursor->document->file, .pointer = text_string(&pointer)};
}

const char *cursor_name(const struct cursor *cursor) {
    struct text name = {.scope = cursor->document->scope};
    add_path(&name, cursor, false);
    return cursor->parent ? text_string(&name) : "the top level";
}

double cursor_number(const struct cursor *object, const char *key) {
    return json_number_value(cursor_key(object, key).value);
}

bool cursor_flag(const struct cursor *object, const char *key) {
    json_t *value = cursor_key(object, key).value;
    return json_is_true(value);
}

const char *cursor_string(const struct cursor *object, const char *key) {
    return json_string_value(cursor_key(object, key).value);
}

int choice_index(const struct cursor *choice) {
    json_t *values = cursor_declared(choice, "values"), *value = NULL;
    size_t index = 0;
    json_array_foreach (values, index, value)
        if (json_equal(value, choice->value))
            return (int)index;
    return -1;
}

int cursor_choice(const struct cursor *object, const char *key) {
    struct cursor choice = cursor_key(object, key);
    return choice_index(&choice);
}

pixel cursor_color(const struct cursor *object, const char *key) {
    pixel color = 0;
    color_parse(cursor_string(object, key), &color);
    return color;
}

double cursor_number_at(const struct cursor *list, size_t index) {
    return json_number_value(json_array_get(list->value, index));
}

struct point cursor_point(const struct cursor *list) {
    return (struct point){cursor_number_at(list, 0), cursor_number_at(list, 1)};
}

const struct image *cursor_image(const struct cursor *path) {
    vector_each (known, &path->document->style_images)
        if (known->path == path->value)
            return known->image;
    return bundle_image(path->document->files, json_string_value(path->value), cursor_place(path));
}

size_t cursor_count(const struct cursor *one_or_list) {
    return json_is_array(one_or_list->value) ? json_array_size(one_or_list->value)
                                             : one_or_list->value != NULL;
}

struct cursor cursor_nth(const struct cursor *one_or_list, size_t index) {
    return json_is_array(one_or_list->value) ? cursor_item(one_or_list, index) : *one_or_list;
}
