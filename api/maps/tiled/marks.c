#include "api/maps/tiled/reader.h"

#include <string.h>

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

static bool has_property(struct tiled_reader *reader, const struct node *node, const char *name) {
    node_each(property, node_child(node, "properties"), "property") {
        tiled_spend(reader, 1, node);
        if (strcmp(node_string(property, "name", ""), name) == 0)
            return true;
    }
    return false;
}

/* Leaves out the properties that `replacer` has too, unless it is NULL. */
static void read_properties(struct tiled_reader *reader, struct marks *marks,
                            const struct node *node, const struct node *replacer) {
    node_each(property, node_child(node, "properties"), "property") {
        tiled_spend(reader, 1, property);
        const char *name = node_string(property, "name", "");
        if (!has_property(reader, replacer, name))
            vector_push(
                reader->scope, marks,
                {MARK_PROPERTY, name, node_string(property, "value", property->text), false});
    }
}

void marks_read(struct tiled_reader *reader, struct marks *marks, const struct node *node) {
    marks_add(reader, marks, MARK_CLASS, node_string(node, "class", node_string(node, "type", "")));
    read_properties(reader, marks, node, NULL);
    read_properties(reader, marks, node->defaults, node);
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
