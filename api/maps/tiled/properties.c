/* Custom properties, flattened into marks. Their classes and enums are in the map's project. */
#include "api/maps/tiled/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_VALUE = 32,
    MOST_FLAGS = 32
};

struct property {
    const char *name;
    const struct node *node; /* a <property>, or an <item> of its list */
    const char *type;        /* the name of a class or an enum, or "" */
};

struct properties {
    struct property *items;
    size_t count, capacity;
};

static struct index *read_types(struct tiled_reader *reader) {
    struct index *types = index_create(reader->scope);
    struct names paths = bundle_find_above(reader->bundle, reader->path, PROJECT_EXTENSION);
    vector_each (path, &paths) {
        const struct file *file = bundle_open(reader->bundle, *path, (struct place){0});
        node_each (type, tiled_parse(reader, file, "project"), "propertytype")
            if (!index_get(types, node_string(type, "name", "")))
                index_set(types, node_string(type, "name", ""), (void *)type);
    }
    return types;
}

const struct node *property_type(struct tiled_reader *reader, const char *name) {
    if (!*name)
        return NULL;
    if (!reader->types)
        reader->types = read_types(reader);
    return index_get(reader->types, name);
}

const char *property_value(const struct node *property) {
    return node_string(property, "value", property->text);
}

/* The first property of each name. JSON leaves a member's type to its class, which comes later. */
static struct properties merge(struct tiled_reader *reader, struct scope *scope,
                               const struct node *const *owners, size_t count) {
    struct index *values = index_create(scope), *types = index_create(scope);
    struct properties merged = {0};
    for (size_t i = 0; i < count; i++)
        node_each (node, node_child(owners[i], "properties"), "property") {
            tiled_spend(reader, 1, node);
            const char *name = node_string(node, "name", "");
            if (!index_get(types, name))
                index_set(types, name, (void *)node_string(node, "propertytype", NULL));
            if (index_get(values, name))
                continue;
            index_set(values, name, (void *)node);
            vector_push(scope, &merged, {name, node});
        }
    vector_each (property, &merged) {
        const char *type = index_get(types, property->name);
        property->type = type ? type : "";
    }
    return merged;
}

static void add_value(struct tiled_reader *reader, struct marks *marks,
                      const struct property *property, const char *value) {
    tiled_spend(reader, 1, property->node);
    vector_push(reader->scope, marks, {MARK_PROPERTY, property->name, value, false});
}

/* An enum is saved as names with commas between, or as a number that stands for them. */
static void add_enum(struct tiled_reader *reader, struct marks *marks,
                     const struct property *property, const struct node *type) {
    const char *value = property_value(property->node);
    bool are_flags = tiled_flag(type, "valuesAsFlags", true);
    if (strcmp(node_string(type, "storageType", ""), "int") == 0) {
        int64_t number = strtoll(value, NULL, 10), position = 0;
        node_each (name, type, "value") {
            tiled_spend(reader, 1, property->node);
            if (are_flags ? position < MOST_FLAGS && (uint64_t)number >> position & 1
                          : number == position)
                add_value(reader, marks, property, name->text);
            position++;
        }
    } else if (are_flags && strchr(value, ',')) {
        for (char *rest = scope_format(reader->scope, "%s", value); rest;)
            add_value(reader, marks, property, strsep(&rest, ","));
    }
}

/* DEEPEST_VALUE bounds this. NOLINTNEXTLINE(misc-no-recursion) */
static void add_property(struct tiled_reader *reader, struct marks *marks,
                         const struct property *property, int depth) {
    const struct node *node = property->node, *type = property_type(reader, property->type);
    if (depth > DEEPEST_VALUE)
        fail_at(reader->scope, ERROR_BAD_MAP, node->place,
                "The property \"%.80s\" lies more than %d classes or lists deep. Remove the member "
                "by which a class holds itself.",
                property->name, DEEPEST_VALUE);
    node_each (item, node, "item")
        add_property(
            reader, marks,
            &(struct property){property->name, item, node_string(item, "propertytype", "")},
            depth + 1);
    if (node_child(node, "item"))
        return;
    const char *value = property_value(node);
    if (node_child(node, "properties") || node_child(type, "properties")) {
        struct scope *scratch = scope_create_child(reader->scope);
        struct properties members = merge(reader, scratch, (const struct node *[]){node, type}, 2);
        vector_each (member, &members) {
            add_property(reader, marks, member, depth + 1);
            if (strcasecmp(member->name, "enabled") == 0)
                value = property_value(member->node);
        }
        scope_destroy(scratch);
    } else if (*property->type) {
        add_enum(reader, marks, property, type);
    }
    add_value(reader, marks, property, value);
}

void properties_read(struct tiled_reader *reader, struct marks *marks,
                     const struct node *const *owners, size_t count) {
    struct scope *scratch = scope_create_child(reader->scope);
    struct properties properties = merge(reader, scratch, owners, count);
    vector_each (property, &properties)
        add_property(reader, marks, property, 0);
    scope_destroy(scratch);
}
