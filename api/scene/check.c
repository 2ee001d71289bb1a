#include "api/scene/cursor.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"
#include "render/base/text.h"

#include <string.h>

enum {
    LONGEST_QUOTE = 60
};

static struct names names_in(struct scope *scope, json_t *keys_or_values) {
    struct names names = {0};
    json_each_key (key, value, keys_or_values)
        vector_push(scope, &names, key);
    json_each (value, keys_or_values)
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
    const char *text = json_text(scope, cursor->value, JSON_REAL_PRECISION(12));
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

/* Where an object has several forms, a typo may be meant as a key of any of them. */
static struct names keys_near(const struct cursor *object) {
    struct scope *scope = object->document->scope;
    struct names names = names_in(scope, cursor_declared(object, "keys"));
    json_t *siblings =
        object->parent && object->key ? cursor_declared(object->parent, "keys") : NULL;
    json_t *own = siblings ? json_object_get(siblings, object->key) : NULL;
    json_each (form, declared(object->document->types, own, "forms")) {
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
    json_each (key, cursor_declared(cursor, "required")) {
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

    int depth = 1;
    for (const struct cursor *up = cursor->parent; up; up = up->parent)
        depth++;
    if (depth > limit_value(LIMIT_DEPTH))
        limit_check(cursor->document->scope, LIMIT_DEPTH, depth, cursor_place(cursor));
    cursor_each_key (member, cursor) {
        if (!member.declaration)
            refuse_key(&member);
        cursor_check(&member);
    }
    check_required(cursor);
}

/* A value that has one of an either's forms has that form as its declaration by now. */
void cursor_check(const struct cursor *cursor) {
    enum value_type type = cursor_type(cursor);
    const char *text = json_string_value(cursor->value);
    double number = json_number_value(cursor->value);
    require(cursor,
            type_admits(type, cursor->value) && (type != TYPE_INTEGER || number == floor(number)),
            ERROR_WRONG_TYPE);
    if (type == TYPE_NUMBER || type == TYPE_INTEGER) {
        require(cursor, is_within(cursor_declared(cursor, "range"), number), ERROR_OUT_OF_RANGE);
    } else if (type == TYPE_PATH || type == TYPE_IMAGE) {
        require(cursor, *text, ERROR_BAD_VALUE);
    } else if (type == TYPE_COLOR) {
        bool automatic = declared_allows_auto(cursor->document->types, cursor->declaration);
        require(cursor, color_parse(text, &(pixel){0}) || (automatic && strcmp(text, "auto") == 0),
                ERROR_BAD_VALUE);
    } else if (type == TYPE_CHOICE) {
        require(cursor, choice_index(cursor) >= 0, ERROR_BAD_VALUE);
    } else if (type == TYPE_LIST) {
        require(cursor, is_within(cursor_declared(cursor, "length"), (double)cursor_count(cursor)),
                ERROR_OUT_OF_RANGE);
        cursor_each (item, cursor)
            cursor_check(&item);
    } else if (type == TYPE_OBJECT || type == TYPE_TABLE) {
        check_object(cursor);
    }
}

const char *declared_in_words(struct scope *scope, const json_t *types, const json_t *declaration) {
    struct text text = {.scope = scope};
    text_add(&text, "%s", built_in_types[declared_type(types, declaration)].words);
    json_each (form, declared(types, declaration, "forms"))
        text_add(&text, "%s%s", form_index ? ", or " : "", declared_in_words(scope, types, form));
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
    if (!values.count && declared_allows_auto(types, declaration))
        text_add(&text, " or \"auto\"");
    return text_string(&text);
}
