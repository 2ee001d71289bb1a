/*
 * A document as a tree of named nodes with attributes. Map readers walk this rather than a parser's
 * own objects, so one reader can serve every syntax that a format is saved in.
 */
#pragma once

#include "render/base/scope.h"

struct node {
    struct scope *scope; /* owns the tree; a bad value fails into it */
    const char *name;
    struct place place;
    const char **attributes; /* names and values in turn, then NULL */
    const char *text;        /* of a node without children; never NULL */
    const struct node *first_child, *next;
    const struct node *defaults; /* or NULL: supplies the attributes that this one lacks */
    struct bytes source; /* in its file: a whole XML element, or where a JSON value starts */
};

/* Attribute values for JSON that is no text. `node_string` takes the first two for missing. */
extern const char node_null[], node_empty[], node_container[];

bool node_is(const struct node *node, const char *name);

/* The first node of that name among `node` and those after it, or NULL. */
const struct node *node_find(const struct node *node, const char *name);
/* The first child of that name, or NULL. Accepts NULL. */
const struct node *node_child(const struct node *parent, const char *name);

/* Loops over the children of that name. Accepts NULL. */
#define node_each(child, parent, name)                                                             \
    for (const struct node *child = node_child(parent, name); child;                               \
         child = node_find(child->next, name))

/* Attributes. Each returns `fallback` for one that is missing, and fails on a malformed one. */
const char *node_string(const struct node *node, const char *key, const char *fallback);
double node_number(const struct node *node, const char *key, double fallback);
int64_t node_integer(const struct node *node, const char *key, int64_t fallback, int64_t low,
                     int64_t high);
/* Which of `choices`, a list that ends with NULL, the attribute is. The first if it is missing. */
int node_choice(const struct node *node, const char *key, const char *const *choices);

/* Fails if the attribute is missing. */
const char *node_require(const struct node *node, const char *key);
/* Fails, saying that the attribute must be `expected`. */
noreturn void node_refuse(const struct node *node, const char *key, const char *expected);
