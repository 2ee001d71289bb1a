/* A hash table from strings to pointers. */
#pragma once

#include "render/base/scope.h"

struct index;

struct index *index_create(struct scope *scope);
/* Copies `key`. */
void index_set(struct index *index, const char *key, void *value);
/* NULL when the key was never set. */
void *index_get(const struct index *index, const char *key);
