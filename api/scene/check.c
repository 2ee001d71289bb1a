#include "api/scene/check.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"
#include "render/base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_QUOTE = 60
};

static struct names names_in(struct scope *scope, json_t *keys_or_values) {
    struct names names = {0};
    const char *key = NULL;
    json_t *value = NULL;
    size_t index = 0;
    json_object_foreach (keys_or_values, key, value)
        vector_push(scope, &names, key);
    json_array_foreach (keys_or_values, index, value)
        vector_push(scope, &names, json_string_value(value));
    return names;
}

static double bound(const json_t *pair, size_t index) {
    return json_number_value(json_array_get(pair, index));
}

static bool is_within(const json_t *pair, double value) {
    return !pair || (value >= bound(pair, 0) && value <= bound(pair, 1));
}

static const char *quoted(const struct cursor *cursor) {
    if (json_is_object(cursor->value))
        return "an object";
    struct scope *scope = cursor->document->scope;
    if (json_is_array(cursor->value))
        return scope_format(scope, "a list of %zu", json_array_size(cursor->value));
    char *text = json_dumps(cursor->value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    scope_defer(scope, free, text);
    return scope_format(scope, "%.*s%s", LONGEST_QUOTE, text,
                        strlen(text) > LONGEST_QUOTE ? "..." : "");
}

static noreturn void refuse(const struct cursor *cursor, enum error_code code) {
    const struct document *document = cursor->document;
    struct names values = names_in(document->scope, cursor_declared(cursor, "values"));
    fail_at(document->scope, code, cursor_place(cursor), "%s must be %s, not %s.%s",
            cursor->parent ? cursor_name(cursor) : "The top level",
            declared_in_words(document->scope, document->types, cursor->declaration),
            quoted(cursor),
            names_suggest(document->scope, &values, json_string_value(cursor->value)));
}

static void require(const struct cursor *cursor, bool holds, enum error_code code) {
    if (!holds)
        refuse(cursor, code);
}

static void check_number(const struct cursor *cursor) {
    require(cursor, json_is_number(cursor->value), ERROR_WRONG_TYPE);
    require(cursor, is_within(cursor_declared(cursor, "range"), json_number_value(cursor->value)),
            ERROR_OUT_OF_RANGE);
}

static void check_integer(const struct cursor *cursor) {
    double value = json_number_value(cursor->value);
    require(cursor, value == floor(value), ERROR_WRONG_TYPE);
    check_number(cursor);
}

static void check_boolean(const struct cursor *cursor) {
    require(cursor, json_is_boolean(cursor->value), ERROR_WRONG_TYPE);
}

static void check_string(const struct cursor *cursor) {
    require(cursor, json_is_string(cursor->value), ERROR_WRONG_TYPE);
}

static void check_path(const struct cursor *cursor) {
    check_string(cursor);
    require(cursor, json_string_length(cursor->value), ERROR_BAD_VALUE);
}

static void check_color(const struct cursor *cursor) {
    check_string(cursor);
    const char *text = json_string_value(cursor->value);
    pixel color = 0;
    bool automatic = declared_allows_auto(cursor->document->types, cursor->declaration);
    require(cursor, color_parse(text, &color) || (automatic && strcmp(text, "auto") == 0),
            ERROR_BAD_VALUE);
}

static void check_choice(const struct cursor *cursor) {
    check_string(cursor);
    require(cursor, choice_index(cursor) >= 0, ERROR_BAD_VALUE);
}

static void check_any(const struct cursor *cursor) {
    (void)cursor;
}

/* A value that has one of the forms is checked as that form instead. */
static void check_either(const struct cursor *cursor) {
    refuse(cursor, ERROR_WRONG_TYPE);
}

static void check_list(const struct cursor *cursor) {
    size_t size = json_array_size(cursor->value);
    require(cursor, json_is_array(cursor->value), ERROR_WRONG_TYPE);
    require(cursor, is_within(cursor_declared(cursor, "length"), (double)size), ERROR_OUT_OF_RANGE);
    for (size_t i = 0; i < size; i++) {
        struct cursor item = cursor_item(cursor, i);
        cursor_check(&item);
    }
}

/* Where an object has several forms, a slip may be for a key of any of them. */
static struct names keys_near(const struct cursor *object) {
    struct scope *scope = object->document->scope;
    struct names names = names_in(scope, cursor_declared(object, "keys"));
    json_t *siblings =
        object->parent && object->key ? cursor_declared(object->parent, "keys") : NULL;
    json_t *own = siblings ? json_object_get(siblings, object->key) : NULL;
    json_t *forms = declared(object->document->types, own, "forms"), *form = NULL;
    size_t index = 0;
    json_array_foreach (forms, index, form) {
        json_t *first = json_array_get(declared(object->document->types, form, "required"), 0);
        if (first && json_object_get(object->value, json_string_value(first)))
            return names_in(scope, cursor_declared(object, "keys"));
        if (first)
            names_add(scope, &names, json_string_value(first));
    }
    return names;
}

static noreturn void refuse_key(const struct cursor *member) {
    struct scope *scope = member->document->scope;
    struct names known = keys_near(member->parent);
    fail_at(scope, ERROR_UNKNOWN_KEY, cursor_place(member),
            "There is no key \"%.*s\" in %s.%s The keys there are: %s.", LONGEST_QUOTE, member->key,
            cursor_name(member->parent), names_suggest(scope, &known, member->key),
            names_join(scope, &known));
}

static void check_required(const struct cursor *cursor) {
    const struct document *document = cursor->document;
    json_t *required = cursor_declared(cursor, "required"), *key = NULL;
    size_t index = 0;
    json_array_foreach (required, index, key) {
        struct cursor member = cursor_key(cursor, json_string_value(key));
        if (!member.given)
            fail_at(document->scope, ERROR_MISSING_KEY, cursor_place(cursor),
                    "\"%s\" is missing from %s. Add it: %s.", member.key, cursor_name(cursor),
                    declared_in_words(document->scope, document->types, member.declaration));
    }
    if (cursor_declared(cursor, "one_key") && json_object_size(cursor->value) != 1) {
        struct names keys = names_in(document->scope, cursor_declared(cursor, "keys"));
        fail_at(document->scope, ERROR_BAD_VALUE, cursor_place(cursor),
                "%s must have exactly one of the keys %s. For several, give a list of objects.",
                cursor_name(cursor), names_join(document->scope, &keys));
    }
}

static void check_object(const struct cursor *cursor) {
    require(cursor, json_is_object(cursor->value), ERROR_WRONG_TYPE);
    int depth = 1;
    for (const struct cursor *up = cursor->parent; up; up = up->parent)
        depth++;
    if (depth > limit_value(LIMIT_DEPTH))
        limit_check(cursor->document->scope, LIMIT_DEPTH, depth, cursor_place(cursor));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (cursor->value, key, value) {
        struct cursor member = cursor_key(cursor, key);
        if (!member.declaration)
            refuse_key(&member);
        cursor_check(&member);
    }
    check_required(cursor);
}

static const struct type {
    const char *name;
    void (*check)(const struct cursor *);
    const char *words;
} built_in[] = {
    {"number", check_number, "a number"},
    {"integer", check_integer, "a whole number"},
    {"boolean", check_boolean, "true or false"},
    {"string", check_string, "a string"},
    {"path", check_path, "a path"},
    {"image", check_path, "the path of an image"},
    {"color", check_color, "a colour (#rgb, #rrggbb or #rrggbbaa)"},
    {"choice", check_choice, "one of"},
    {"list", check_list, "a list"},
    {"object", check_object, "an object"},
    {"table", check_object, "an object"},
    {"any", check_any, "anything"},
    {"either", check_either, ""},
};

static const struct type *type_of(const json_t *types, const json_t *declaration) {
    const char *name = declared_type(types, declaration);
    const struct type *type = built_in;
    while (type < built_in + COUNT(built_in) - 1 && strcmp(type->name, name) != 0)
        type++;
    return type;
}

void cursor_check(const struct cursor *cursor) {
    type_of(cursor->document->types, cursor->declaration)->check(cursor);
}

const char *declared_in_words(struct scope *scope, const json_t *types, const json_t *declaration) {
    struct text text = {.scope = scope};
    text_add(&text, "%s", type_of(types, declaration)->words);
    json_t *forms = declared(types, declaration, "forms"), *form = NULL;
    size_t index = 0;
    json_array_foreach (forms, index, form)
        text_add(&text, "%s%s", index ? ", or " : "", declared_in_words(scope, types, form));
    json_t *range = declared(types, declaration, "range");
    json_t *length = declared(types, declaration, "length");
    json_t *first_key = json_array_get(declared(types, declaration, "required"), 0);
    struct names values = names_in(scope, declared(types, declaration, "values"));
    if (range)
        text_add(&text, " from %.10g to %.10g", bound(range, 0), bound(range, 1));
    if (length)
        text_add(&text, " of %.10g", bound(length, 0));
    if (length && bound(length, 1) > bound(length, 0))
        text_add(&text, " to %.10g", bound(length, 1));
    if (first_key)
        text_add(&text, " with \"%s\"", json_string_value(first_key));
    if (values.count)
        text_add(&text, " %s", names_join(scope, &values));
    if (declared_allows_auto(types, declaration))
        text_add(&text, " or \"auto\"");
    return text_string(&text);
}
