/*
 * Reads JSON in place, for maps, which are too large for jansson's trees (docs/architecture.md).
 * One pass checks the syntax and notes where the long values end.
 */
#pragma once

#include "api/files/bundle.h"

struct view_text;

/*
 * A value. Every reader takes one that is absent for its fallback, or for empty. It fails on one of
 * another type, null included, unless that is a number or a boolean in quotes.
 */
struct json_view {
    const struct view_text *text;
    const uint8_t *at; /* NULL if it is absent */
};

/* By its first character alone. */
bool view_starts_object(struct bytes bytes);

/* The file's object; absent if the file is anything else. Valid while `scope` and `file` are. */
struct json_view view_peek(struct scope *scope, const struct file *file);
/* The same, but fails with the line and the cause. */
struct json_view view_read(struct scope *scope, const struct file *file);
/*
 * Spares later views of the same bytes their pass, until the scope ends or another file is
 * remembered. The bytes must last as long as the scope, and those views last no longer.
 */
void view_remember(struct scope *scope, const struct file *file);

struct json_view view_key(struct json_view object, const char *key);
/* For a key that may be null, which then counts as absent. */
struct json_view view_optional(struct json_view object, const char *key);
/* Several keys in one pass. */
void view_keys(struct json_view object, size_t count, const char *const *keys,
               struct json_view *values);

struct json_view view_first(struct json_view list);
struct json_view view_next(struct json_view item);
#define view_each(item, list)                                                                      \
    for (struct json_view item = view_first(list); item.at; item = view_next(item))

/* The keys of an object, as strings. The next key is `view_next(view_value(key))`. */
struct json_view view_first_key(struct json_view object);
struct json_view view_value(struct json_view key);
#define view_each_key(key, object)                                                                 \
    for (struct json_view key = view_first_key(object); key.at; key = view_next(view_value(key)))

/* The text of a value, which must be present. */
struct bytes view_source(struct json_view value);
/* The text between the brackets of a list, which must be present. */
struct bytes view_inner(struct json_view list);

static inline struct json_view view_or(struct json_view value, struct json_view other) {
    return value.at ? value : other;
}

static inline bool view_is_object(struct json_view value) {
    return value.at && *value.at == '{';
}

double view_number(struct json_view value, double fallback);
/* The first `count` numbers of a list. Those that it lacks are left as they are. */
void view_numbers(struct json_view list, size_t count, double *numbers);
bool view_flag(struct json_view value, bool fallback);
/* Whether it is this string. */
bool view_is(struct json_view value, const char *string);
/* Which of `choices`, a list that ends with NULL, it is. The first if it is absent. */
int view_choice(struct json_view value, const char *const *choices);
const char *view_string(struct scope *scope, struct json_view value, const char *fallback);
/* A string, number or boolean as text; NULL for anything else. */
const char *view_text(struct scope *scope, struct json_view value);

/* Counts lines from the start of the file, so it is for errors alone. */
struct place view_place(struct json_view value);
/* The line of a JSON pointer's target, or else of the nearest value around it. */
int json_line(struct scope *scope, struct bytes text, const char *pointer);
