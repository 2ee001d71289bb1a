/* Names, classes and custom properties as marks. Classes and enums are defined in the project. */
#include "api/maps/tiled/marks.h"

#include "api/maps/tiled/from_json.h"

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

VECTOR_TYPE(properties, struct property);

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

/* The project's <propertytype> of that name, or NULL. Those of classes have <properties>. */
static const struct node *property_type(struct tiled_reader *reader, const char *name) {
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
            tiled_count_tiles(reader, 1, node);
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
    tiled_count_tiles(reader, 1, property->node);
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
            tiled_count_tiles(reader, 1, property->node);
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

/* Adds the <properties> of each of `owners`, less those whose name an earlier one has. */
static void properties_read(struct tiled_reader *reader, struct marks *marks,
                            const struct node *const *owners, size_t count) {
    struct scope *scratch = scope_create_child(reader->scope);
    struct properties properties = merge(reader, scratch, owners, count);
    vector_each (property, &properties)
        add_property(reader, marks, property, 0);
    scope_destroy(scratch);
}

void marks_add(struct tiled_reader *reader, struct marks *marks, enum mark_kind kind,
               const char *name) {
    if (name && *name)
        vector_push(reader->scope, marks, {.kind = kind, .name = name});
}

void marks_extend(struct tiled_reader *reader, struct marks *marks, const struct marks *more,
                  const struct node *node) {
    tiled_count_tiles(reader, (double)more->count, node);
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
            tiled_count_tiles(reader, 1, *node);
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
