#include "render/base/table.h"

enum {
    FIRST_CAPACITY = 64
};

static struct table_slot *slot_for(const struct table *table, uint64_t key) {
    size_t mask = table->capacity - 1;
    size_t index = (size_t)(key * 0x9e3779b97f4a7c15U >> 32) & mask;
    while (table->slots[index].value && table->slots[index].key != key)
        index = (index + 1) & mask;
    return &table->slots[index];
}

void *table_get(const struct table *table, uint64_t key) {
    return table->count ? slot_for(table, key)->value : NULL;
}

static void grow(struct table *table) {
    struct table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    table->slots = NEW(table->scope, struct table_slot, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *slot_for(table, old.slots[i].key) = old.slots[i];
}

void table_set(struct table *table, uint64_t key, void *value) {
    if (table->count * 2 >= table->capacity)
        grow(table);
    struct table_slot *slot = slot_for(table, key);
    table->count += !slot->value;
    *slot = (struct table_slot){key, value};
}
