#include "api/scene/cursor.h"

#include "api/files/bytes.h"
#include "render/base/text.h"

#include <string.h>

const struct built_in_type built_in_types[] = {
    [TYPE_NUMBER] = {"number", "number", "a number"},
    [TYPE_INTEGER] = {"integer", "integer", "a whole number"},
    [TYPE_BOOLEAN] = {"boolean", "boolean", "true or false"},
    [TYPE_STRING] = {"string", "string", "a string"},
    [TYPE_PATH] = {"path", "string", "a path"},
    [TYPE_IMAGE] = {"image", "string", "the path of an image"},
    [TYPE_COLOR] = {"color", "string", "a colour (#rgb, #rrggbb or #rrggbbaa)"},
    [TYPE_CHOICE] = {"choice", "string", "one of"},
    [TYPE_LIST] = {"list", "array", "a list"},
    [TYPE_OBJECT] = {"object", "object", "an object"},
    [TYPE_TABLE] = {"table", "object", "an object"},
    [TYPE_ANY] = {"any", NULL, "anything"},
    [TYPE_EITHER] = {"either", NULL, ""},
};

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

enum value_type declared_type(const json_t *types, const json_t *declaration) {
    const char *name = own_type(declaration);
    for (const json_t *named; (named = json_object_get(types, name));)
        name = own_type(named);
    enum value_type type = 0;
    while (type < TYPE_EITHER && strcmp(built_in_types[type].name, name) != 0)
        type++;
    return type;
}

bool type_admits(enum value_type type, const json_t *value) {
    if (json_is_string(value) && type >= TYPE_STRING && type <= TYPE_CHOICE)
        return true;
    return type == TYPE_ANY ||
           (json_is_number(value) && (type == TYPE_NUMBER || type == TYPE_INTEGER)) ||
           (json_is_boolean(value) && type == TYPE_BOOLEAN) ||
           (json_is_array(value) && type == TYPE_LIST) ||
           (json_is_object(value) && (type == TYPE_OBJECT || type == TYPE_TABLE));
}

bool declared_allows_auto(const json_t *types, const json_t *declaration) {
    const char *usual = json_string_value(declared(types, declaration, "default"));
    return usual && strcmp(usual, "auto") == 0;
}

json_t *cursor_declared(const struct cursor *cursor, const char *attribute) {
    return declared(cursor->document->types, cursor->declaration, attribute);
}

enum value_type cursor_type(const struct cursor *cursor) {
    return declared_type(cursor->document->types, cursor->declaration);
}

/* How well a value fits a form: 0 if it is another kind of JSON altogether. */
static int fit_of(const json_t *types, const json_t *form, json_t *value) {
    if (!type_admits(declared_type(types, form), value))
        return 0;
    int fit = 1;
    json_each_key (key, member, value)
        fit += json_object_get(declared(types, form, "keys"), key) != NULL;
    const char *required = json_string_value(json_array_get(declared(types, form, "required"), 0));
    return json_object_get(value, required) ? fit + 1000 : fit;
}

static struct cursor resolve(struct cursor cursor) {
    cursor.given = cursor.value;
    if (!cursor.given)
        cursor.value = cursor_declared(&cursor, "default");
    json_t *forms = cursor_declared(&cursor, "forms");
    int best = 0;
    json_each (form, forms) {
        int fit = fit_of(cursor.document->types, form, cursor.value);
        if (fit > best) {
            best = fit;
            cursor.declaration = form;
        }
    }
    return cursor;
}

struct cursor cursor_root(const struct document *document, json_t *value, json_t *declaration) {
    return resolve(
        (struct cursor){.document = document, .value = value, .declaration = declaration});
}

struct cursor cursor_key(const struct cursor *object, const char *key) {
    json_t *keys = cursor_declared(object, "keys");
    return resolve((struct cursor){
        .document = object->document,
        .value = json_object_get(object->value, key),
        .declaration = keys ? json_object_get(keys, key) : cursor_declared(object, "items"),
        .parent = object,
        .key = key,
    });
}

struct cursor cursor_item(const struct cursor *list, size_t index) {
    return resolve((struct cursor){
        .document = list->document,
        .value = json_array_get(list->value, index),
        .declaration = cursor_declared(list, "items"),
        .parent = list,
        .index = index,
    });
}

static void add_path(struct text *text, const struct cursor *cursor, bool as_pointer) {
    if (!cursor->parent)
        return;
    add_path(text, cursor->parent, as_pointer);
    if (as_pointer || cursor->parent->parent)
        text_add(text, as_pointer ? "/" : ".");
    if (!cursor->key)
        text_add(text, "%zu", cursor->index);
    for (const char *at = cursor->key; at && *at; at++)
        text_add(text,
                 as_pointer && *at == '~'   ? "~0"
                 : as_pointer && *at == '/' ? "~1"
                                            : "%c",
                 *at);
}

const char *origin_key(struct scope *scope, const json_t *parent, const char *key,
                       const json_t *value) {
    return json_is_boolean(value) || json_is_null(value)
               ? scope_format(scope, "%p %p %s", (void *)value, (void *)parent, key)
               : scope_format(scope, "%p", (void *)value);
}

const struct origin *cursor_origin(const struct cursor *cursor) {
    const struct document *document = cursor->document;
    if (!document->origins || !cursor->parent || !cursor->given)
        return NULL;
    return index_get(document->origins, origin_key(document->scope, cursor->parent->value,
                                                   cursor->key ? cursor->key : "", cursor->value));
}

bool cursor_is_shared(const struct cursor *cursor) {
    const struct origin *origin = cursor_origin(cursor);
    return origin && origin->is_shared;
}

struct place cursor_place(const struct cursor *cursor) {
    const struct origin *origin = cursor_origin(cursor);
    if (origin)
        return (struct place){.file = origin->file, .pointer = origin->pointer};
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
    return cursor_key(object, key).value == json_true();
}

const char *cursor_string(const struct cursor *object, const char *key) {
    return json_string_value(cursor_key(object, key).value);
}

int choice_index(const struct cursor *choice) {
    json_t *values = cursor_declared(choice, "values");
    json_each (value, values)
        if (json_equal(value, choice->value))
            return (int)value_index;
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
