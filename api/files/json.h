#pragma once

#include "api/files/bundle.h"

#include <jansson.h>

/* Loops like jansson's, which declare their variables. Both accept NULL and other kinds of value.
 */
#define json_each(item, array)                                                                     \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (json_t * item; (item = json_array_get(array, item##_index)); item##_index++)
#define json_each_key(key, value, object)                                                          \
    for (const char *key = "", *key##_once = key; key##_once; key##_once = NULL)                   \
        for (json_t *value = NULL; key; key = NULL)                                                \
            json_object_foreach ((json_t *)(object), key, value)

/* Hands a new reference to the scope, and returns it. */
json_t *json_owned(struct scope *scope, json_t *value);

/* The bytes that jansson has allocated on this thread so far, freed or not. */
size_t json_allocated(void);

struct json_nesting {
    int depth, deepest_line;
    bool unclosed; /* a bracket, brace or quote */
};

/* Also works on text that jansson refuses. */
struct json_nesting json_nesting(struct bytes text);

/* With jansson's `flags`. NULL if the text is invalid, or takes more than the limit "tree". */
json_t *json_parse(struct scope *scope, struct bytes text, size_t flags, json_error_t *error);

/* Parses a user's file, or fails with its line and the cause. A repeated key is an error. */
json_t *json_read(struct scope *scope, const struct file *file);

/* The same, but NULL where that would fail, and the last of repeated keys wins. */
json_t *json_peek(struct scope *scope, struct bytes bytes);

/* Indented, and ended by a line break. Every number reads back as it was. */
const char *json_write(struct scope *scope, const json_t *json);

/* Any value, written with jansson's `flags`. */
const char *json_text(struct scope *scope, const json_t *json, size_t flags);
/* A file's name as a string that the scope owns. Fails with `code` if it is not UTF-8. */
json_t *json_name(struct scope *scope, const char *name, enum error_code code);

/* The bytes of a `data:` URL. Fails at `place` if it is not one. */
struct bytes data_url_read(struct scope *scope, const char *url, struct place place);
