/*
 * JSON that is read where it lies. An LDtk project is tens of megabytes of which one level is
 * wanted, so no tree is built: one pass checks the syntax and notes where the long values end.
 */
#pragma once

#include "api/files/bundle.h"

struct skimmed;

/*
 * A value. Every reader takes one that is absent for its fallback, or for empty. It fails on one of
 * another type, null included, unless that is a number or a boolean in quotes.
 */
struct skim {
    const struct skimmed *text;
    const uint8_t *at; /* NULL if it is absent */
};

/* By its first character alone. */
bool skim_starts_object(struct bytes bytes);

/* The file's object; absent if the file is anything else. Valid while `scope` and `file` are. */
struct skim skim_peek(struct scope *scope, const struct file *file);
/* The same, but fails with the line and the cause. */
struct skim skim_read(struct scope *scope, const struct file *file);

struct skim skim_key(struct skim object, const char *key);
/* For a key that may be null, which then counts as absent. */
struct skim skim_optional(struct skim object, const char *key);
/* Several keys in one pass. */
void skim_keys(struct skim object, size_t count, const char *const *keys, struct skim *values);

struct skim skim_first(struct skim list);
struct skim skim_next(struct skim item);
#define skim_each(item, list)                                                                      \
    for (struct skim item = skim_first(list); item.at; item = skim_next(item))

/* The keys of an object, as strings. The next key is `skim_next(skim_value(key))`. */
struct skim skim_first_key(struct skim object);
struct skim skim_value(struct skim key);
#define skim_each_key(key, object)                                                                 \
    for (struct skim key = skim_first_key(object); key.at; key = skim_next(skim_value(key)))

/* The text between the brackets of a list, which must be present. */
struct bytes skim_inner(struct skim list);

static inline struct skim skim_or(struct skim value, struct skim other) {
    return value.at ? value : other;
}

static inline bool skim_is_object(struct skim value) {
    return value.at && *value.at == '{';
}

double skim_number(struct skim value, double fallback);
/* The first `count` numbers of a list. Those that it lacks are left as they are. */
void skim_numbers(struct skim list, size_t count, double *numbers);
bool skim_flag(struct skim value, bool fallback);
/* Whether it is this string. */
bool skim_is(struct skim value, const char *string);
/* Which of `choices`, a list that ends with NULL, it is. The first if it is absent. */
int skim_choice(struct skim value, const char *const *choices);
const char *skim_string(struct scope *scope, struct skim value, const char *fallback);
/* A string, number or boolean as text; NULL for anything else. */
const char *skim_text(struct scope *scope, struct skim value);

/* Counts lines from the start of the file, so it is for errors alone. */
struct place skim_place(struct skim value);
