#include "api/maps/tiled/reader.h"

void marks_add(struct tiled_reader *reader, struct marks *marks, enum mark_kind kind,
               const char *name) {
    if (name && *name)
        vector_push(reader->scope, marks, {.kind = kind, .name = name});
}

void marks_extend(struct tiled_reader *reader, struct marks *marks, const struct marks *more,
                  const struct node *node) {
    tiled_spend(reader, (double)more->count, node);
    vector_each (mark, more)
        vector_push(reader->scope, marks, *mark);
}

/* Tiled 1.9 alone wrote "class" for the "type" of tiles and objects. A tileset's is its format. */
static const char *class_of(const struct node *node) {
    if (!node)
        return "";
    const struct node own = {.attributes = node->attributes};
    return node_string(&own, "class",
                       node_is(node, "tileset") ? "" : node_string(&own, "type", ""));
}

bool has_marks(const struct node *node) {
    return *class_of(node) || node_child(node, "properties");
}

void marks_read(struct tiled_reader *reader, struct marks *marks, const struct owner *owner) {
    struct scope *scratch = scope_create_child(reader->scope);
    VECTOR(const struct node *) sources = {0};
    for (; owner; owner = owner->outer) {
        const char *class = "";
        for (const struct node *const *node = owner->nodes;
             node < owner->nodes + COUNT(owner->nodes); node++) {
            if (!has_marks(*node))
                continue;
            tiled_spend(reader, 1, *node);
            class = *class ? class : class_of(*node);
            vector_push(scratch, &sources, *node); /* NOLINT(bugprone-sizeof-expression) */
        }
        marks_add(reader, marks, MARK_CLASS, class);
        const struct node *defaults = property_type(reader, class);
        if (defaults)
            vector_push(scratch, &sources, defaults); /* NOLINT(bugprone-sizeof-expression) */
    }
    if (sources.count)
        properties_read(reader, marks, sources.items, sources.count);
    scope_destroy(scratch);
}

void marks_add_terrains(struct tiled_reader *reader, struct marks *marks,
                        const char *const *terrains, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t earlier = 0, same = 0;
        for (size_t j = 0; j < count; j++) {
            same += terrains[j] == terrains[i];
            earlier += terrains[j] == terrains[i] && j < i;
        }
        if (terrains[i] && !earlier)
            vector_push(reader->scope, marks, {MARK_TERRAIN, terrains[i], NULL, same < count});
    }
}
