#include "api/files/node.h"

#include "render/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char node_null[] = "null", node_empty[] = "empty", node_container[] = "a list or an object";

bool node_is(const struct node *node, const char *name) {
    return strcmp(node->name, name) == 0;
}

const struct node *node_find(const struct node *node, const char *name) {
    while (node && !node_is(node, name))
        node = node->next;
    return node;
}

const struct node *node_child(const struct node *parent, const char *name) {
    return parent ? node_find(parent->first_child, name) : NULL;
}

static const char *attribute_of(const struct node *node, const char *key) {
    for (; node; node = node->defaults)
        for (const char **attribute = node->attributes; *attribute; attribute += 2)
            if (strcmp(attribute[0], key) == 0)
                return attribute[1];
    return NULL;
}

static bool is_blank(const char *value) {
    return value == node_null || value == node_empty;
}

const char *node_string(const struct node *node, const char *key, const char *fallback) {
    const char *value = attribute_of(node, key);
    if (value == node_container)
        node_refuse(node, key, "a string");
    return value && !is_blank(value) ? value : fallback;
}

const char *node_require(const struct node *node, const char *key) {
    const char *value = node_string(node, key, NULL);
    if (!value)
        fail_at(node->scope, ERROR_BAD_MAP, node->place,
                "This <%s> has no \"%s\". Add it, or save the file again from its editor.",
                node->name, key);
    return value;
}

void node_refuse(const struct node *node, const char *key, const char *expected) {
    const char *value = attribute_of(node, key);
    if (!is_blank(value) && value != node_container)
        value = scope_format(node->scope, "\"%.80s\"", node_require(node, key));
    fail_at(node->scope, ERROR_BAD_MAP, node->place, "The \"%s\" of this <%s> is %s. Make it %s.",
            key, node->name, value, expected);
}

double node_number(const struct node *node, const char *key, double fallback) {
    const char *text = attribute_of(node, key);
    if (!text)
        return fallback;
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value))
        node_refuse(node, key, "a number");
    return value;
}

int64_t node_integer(const struct node *node, const char *key, int64_t fallback, int64_t low,
                     int64_t high) {
    double value = node_number(node, key, (double)fallback);
    if (value < (double)low || value > (double)high || value != floor(value))
        node_refuse(node, key,
                    scope_format(node->scope, "a whole number from %lld to %lld", (long long)low,
                                 (long long)high));
    return (int64_t)value;
}

int node_choice(const struct node *node, const char *key, const char *const *choices) {
    const char *value = node_string(node, key, choices[0]);
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], value) == 0)
            return i;
    struct names names = {0};
    for (; *choices; choices++)
        names_add(node->scope, &names, *choices);
    node_refuse(
        node, key,
        scope_format(node->scope, "one that tarn reads: %s", names_join(node->scope, &names)));
}
