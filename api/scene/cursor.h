/*
 * A place in a user's JSON, together with the declaration of what may stand there.
 *
 * A declaration is a JSON object. Its `type` is built in (object, table, list, either, choice,
 * number, integer, boolean, string, path, image, color, any) or names another declaration, from
 * which it then inherits. types.json and the effects' headers hold them, and checking, defaults,
 * the JSON Schema and the reference all come from there.
 */
#pragma once

#include "api/files/json.h"

/* The pictures that styles name, each by the very JSON string that names it. */
struct style_images {
    struct style_image {
        const json_t *path;
        const struct image *image;
    } * items;
    size_t count, capacity;
};

struct document {
    struct scope *scope;
    struct bundle *files;
    const char *file; /* NULL if it has no name */
    json_t *types;    /* the declarations that have names */
    struct style_images style_images;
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
const char *declared_type(const json_t *types, const json_t *declaration);
/* A colour may be "auto" where that is its default. */
bool declared_allows_auto(const json_t *types, const json_t *declaration);

struct cursor cursor_root(const struct document *document, json_t *value, json_t *declaration);
/* Where there are several forms, these pick the one that the value has, if any. */
struct cursor cursor_key(const struct cursor *object, const char *key);
struct cursor cursor_item(const struct cursor *list, size_t index);

/* For a value that is a list, or a single thing that is short for a list of one. */
size_t cursor_count(const struct cursor *one_or_list);
struct cursor cursor_nth(const struct cursor *one_or_list, size_t index);

json_t *cursor_declared(const struct cursor *cursor, const char *attribute);
const char *cursor_type(const struct cursor *cursor);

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
