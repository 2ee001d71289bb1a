#include "api/files/index.h"

#include "api/files/json.h"

struct index {
    struct scope *scope;
    json_t *positions; /* jansson seeds its hash at random, so no choice of keys makes it slow */
    VECTOR(void *) values;
};

struct index *index_create(struct scope *scope) {
    struct index *index = NEW(scope, struct index, 1);
    *index = (struct index){.scope = scope, .positions = json_owned(scope, json_object())};
    return index;
}

void index_set(struct index *index, const char *key, void *value) {
    json_t *position = json_integer((json_int_t)index->values.count);
    json_object_set_new_nocheck(index->positions, key, position);
    vector_push(index->scope, &index->values, value);
}

void *index_get(const struct index *index, const char *key) {
    const json_t *position = json_object_get(index->positions, key);
    return position ? index->values.items[json_integer_value(position)] : NULL;
}
