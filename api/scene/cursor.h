/*
 * A place in a user's JSON, together with the declaration of what may stand there.
 *
 * A declaration is a JSON object. Its `type` is built in or names another declaration, from which
 * it then inherits. types.json and the effects' headers hold them, and checking, defaults, the JSON
 * Schema and the reference all come from there.
 */
#pragma once

#include "api/files/index.h"
#include "api/files/json.h"

/* The pictures that styles name, each found by the address of the JSON string that names it. */
struct style_image {
    const json_t *path;
    const struct image *image;
};

VECTOR_TYPE(style_images, struct style_image);

enum value_type {
    TYPE_NUMBER,
    TYPE_INTEGER,
    TYPE_BOOLEAN,
    TYPE_STRING,
    TYPE_PATH,
    TYPE_IMAGE,
    TYPE_COLOR,
    TYPE_CHOICE,
    TYPE_LIST,
    TYPE_OBJECT,
    TYPE_TABLE,
    TYPE_ANY,
    TYPE_EITHER
};

/* Indexed by those. */
extern const struct built_in_type {
    const char *name;
    const char *json_type; /* as JSON Schema names it; NULL if there is no single one */
    const char *words;     /* for messages */
} built_in_types[];

/* Where in the project file a value of the scene was written. */
struct origin {
    const char *file, *pointer;
    bool is_shared; /* by many maps, so one that it does not fit goes without it */
};

/* Values go by their addresses. Those that share one, as every `true` does, go by their places. */
const char *origin_key(struct scope *scope, const json_t *parent, const char *key,
                       const json_t *value);

struct document {
    struct scope *scope;
    struct bundle *files;
    const char *file; /* NULL if it has no name */
    json_t *types;    /* the declarations that have names */
    struct style_images style_images;
    const struct index *origins; /* by `origin_key`; NULL without a project file */
};

struct cursor {
    const struct document *document;
    json_t *value; /* the default if the user gave none; NULL if there is no default either */
    json_t *declaration;
    bool given;
    const struct cursor *parent; /* must outlive this */
    const char *key;             /* NULL in a list */
    size_t index;
};

/* A declaration's own or inherited attribute, or NULL. */
json_t *declared(const json_t *types, const json_t *declaration, const char *attribute);
/* The built-in type that it comes down to. */
enum value_type declared_type(const json_t *types, const json_t *declaration);
/* A colour may be "auto" where that is its default. */
bool declared_allows_auto(const json_t *types, const json_t *declaration);

struct cursor cursor_root(const struct document *document, json_t *value, json_t *declaration);
/* Where there are several forms, these pick the one that the value has, if any. */
struct cursor cursor_key(const struct cursor *object, const char *key);
struct cursor cursor_item(const struct cursor *list, size_t index);

/* For a value that is a list, or a single thing that is short for a list of one. */
size_t cursor_count(const struct cursor *one_or_list);
struct cursor cursor_nth(const struct cursor *one_or_list, size_t index);
#define cursor_each(item, one_or_list)                                                             \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (struct cursor item; item##_index < cursor_count(one_or_list) &&                       \
                                 (item = cursor_nth(one_or_list, item##_index), true);             \
             item##_index++)

/* Loops over the members that the value has. */
#define cursor_each_key(member, object)                                                            \
    json_each_key (member##_key, member##_value, (object)->value)                                  \
        for (struct cursor member = cursor_key(object, member##_key); member.key; member.key = NULL)

json_t *cursor_declared(const struct cursor *cursor, const char *attribute);
enum value_type cursor_type(const struct cursor *cursor);
/* Whether the value is the right kind of JSON for the type. */
bool type_admits(enum value_type type, const json_t *value);

/* NULL unless the value is from the project file. */
const struct origin *cursor_origin(const struct cursor *cursor);
bool cursor_is_shared(const struct cursor *cursor);
struct place cursor_place(const struct cursor *cursor);
/* As an override spells it, such as `water.shore.reach`. */
const char *cursor_name(const struct cursor *cursor);

/* Which of its declared values a choice has, or -1. */
int choice_index(const struct cursor *choice);

/* These read values that have been checked. */
double cursor_number(const struct cursor *object, const char *key);
bool cursor_flag(const struct cursor *object, const char *key);
const char *cursor_string(const struct cursor *object, const char *key);
int cursor_choice(const struct cursor *object, const char *key);
pixel cursor_color(const struct cursor *object, const char *key);
struct point cursor_point(const struct cursor *list);
double cursor_number_at(const struct cursor *list, size_t index);
const struct image *cursor_image(const struct cursor *path);

/* Fails at the first thing in the value that its declaration does not allow. */
void cursor_check(const struct cursor *cursor);

/* What a declaration allows, in words, such as "a number from 0 to 1". */
const char *declared_in_words(struct scope *scope, const json_t *types, const json_t *declaration);
