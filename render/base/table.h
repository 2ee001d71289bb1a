/* A hash table from numbers or addresses to anything. It lives in a scope; `{scope}` is empty. */
#pragma once

#include "render/base/scope.h"

struct table_slot {
    uint64_t key;
    void *value;
};

struct table {
    struct scope *scope;
    struct table_slot *slots;
    size_t count, capacity;
};

/* NULL when the key has no value. */
void *table_get(const struct table *table, uint64_t key);
/* `value` is not NULL. */
void table_set(struct table *table, uint64_t key, void *value);
