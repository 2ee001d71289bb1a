#include "api/maps/tiled/from_json.h"

#include "api/files/json_view.h"
#include "render/base/limits.h"
#include "render/base/text.h"

#include <string.h>

/* Shared by a whole tree. */
struct progress {
    const uint8_t *at; /* where the last node came from, */
    int line;          /* and the line there */
    double node_count;
    double *memory;
};

enum {
    NODE_BYTES = 176, /* with its first list of attributes */
    ATTRIBUTE_BYTES = 112
};

/* A node that is being filled. */
struct builder {
    struct progress *progress;
    struct node *node, *last_child;
    struct names attributes;
};

/* Objects under `key` become nodes called `name`, inside a `wrapper` if there is one. */
static const struct nesting {
    const char *parent, *key, *wrapper, *name;
} nestings[] = {
    {"project", "propertyTypes", NULL, "propertytype"},
    {"map", "tilesets", NULL, "tileset"},
    {"map", "layers", NULL, NULL},
    {"group", "layers", NULL, NULL},
    {"objectgroup", "objects", NULL, "object"},
    {"template", "tileset", NULL, "tileset"},
    {"template", "object", NULL, "object"},
    {"tileset", "tileoffset", NULL, "tileoffset"},
    {"tileset", "tiles", NULL, "tile"},
    {"tileset", "tileproperties", NULL, "tileproperties"},
    {"tileset", "terrains", "terraintypes", "terrain"},
    {"tileset", "wangsets", "wangsets", "wangset"},
    {"tile", "animation", "animation", "frame"},
    {"wangset", "colors", NULL, "wangcolor"},
    {"wangset", "edgecolors", NULL, "wangedgecolor"},
    {"wangset", "cornercolors", NULL, "wangcornercolor"},
    {"wangset", "wangtiles", NULL, "wangtile"},
};

static bool opens(struct json_view value, char bracket) {
    return value.at && *value.at == (uint8_t)bracket;
}

static int line_of(struct progress *progress, struct json_view value) {
    for (; value.at && progress->at < value.at; progress->at++)
        progress->line += *progress->at == '\n';
    while (value.at && progress->at > value.at)
        progress->line -= *--progress->at == '\n';
    return progress->line;
}

static struct builder add_node(struct builder *parent, const char *name, struct json_view json) {
    static const char *none[] = {NULL};
    struct scope *scope = parent->node->scope;
    struct place place = {parent->node->place.file, line_of(parent->progress, json)};
    limit_check(scope, LIMIT_TILES, ++parent->progress->node_count, place);
    limit_check(scope, LIMIT_TREE, *parent->progress->memory += NODE_BYTES, place);
    struct node *node = NEW(scope, struct node, 1);
    *node = (struct node){scope, name, place, none, .text = "", .source = {json.at}};
    *(parent->last_child ? &parent->last_child->next : &parent->node->first_child) = node;
    parent->last_child = node;
    return (struct builder){parent->progress, node};
}

/* Tiled writes an empty value where TMX would leave the attribute out. */
static void set(struct builder *builder, const char *key, const char *value) {
    limit_check(builder->node->scope, LIMIT_TREE, *builder->progress->memory += ATTRIBUTE_BYTES,
                builder->node->place);
    if (!value)
        return;
    struct names *list = &builder->attributes;
    list->count -= list->count > 0;
    vector_push(builder->node->scope, list, key);
    vector_push(builder->node->scope, list, *value ? value : node_empty);
    vector_push(builder->node->scope, list, NULL);
    builder->node->attributes = list->items;
}

static const char *text_of(struct scope *scope, struct json_view value) {
    if (opens(value, '[') || opens(value, '{'))
        return node_container;
    return opens(value, 'n') ? node_null : view_text(scope, value);
}

/* A list of numbers is CSV as it stands. A string may be either that or base64. */
static const char *content_of(struct scope *scope, struct json_view value) {
    if (!opens(value, '['))
        return view_string(scope, value, "");
    struct bytes list = view_inner(value);
    char *text = scope_reserve(scope, list.size + 1, 1);
    *(char *)mempcpy(text, list.data, list.size) = 0;
    return text;
}

static void set_values(struct builder *builder, struct json_view json, bool is_layer) {
    struct scope *scope = builder->node->scope;
    view_each_key (key, json) {
        struct json_view value = view_value(key);
        bool is_list = opens(value, '[') && (view_is(key, "terrain") || view_is(key, "wangid"));
        if (!(is_layer && (view_is(key, "type") || view_is(key, "data"))))
            set(builder, view_string(scope, key, ""),
                is_list ? content_of(scope, value) : text_of(scope, value));
    }
}

/* The parser's limit on depth bounds these. NOLINTBEGIN(misc-no-recursion) */
static void add_properties(struct builder *owner, struct json_view json);

/* `entry` is the object that holds `value` beside its type, or is absent. */
static void add_value(struct builder *property, struct json_view entry, struct json_view value) {
    struct scope *scope = property->node->scope;
    struct json_view type =
        view_or(view_optional(entry, "propertytype"), view_optional(entry, "propertyType"));
    set(property, "propertytype", view_text(scope, type));
    set(property, "value", view_text(scope, value));
    if (view_is_object(value))
        add_properties(property, value);
    if (!opens(value, '['))
        return;
    view_each (element, value) {
        struct builder item = add_node(property, "item", element);
        bool is_entry = view_is_object(element) && view_key(element, "value").at;
        add_value(&item, is_entry ? element : (struct json_view){0},
                  is_entry ? view_key(element, "value") : element);
    }
}

static void add_property(struct builder *list, struct json_view entry, struct json_view name,
                         struct json_view value) {
    struct builder property = add_node(list, "property", name);
    set(&property, "name", text_of(list->node->scope, name));
    add_value(&property, entry, value);
}

static void add_properties(struct builder *owner, struct json_view json) {
    struct builder list = add_node(owner, "properties", json);
    if (view_is_object(json)) /* the members of a class, and all properties before Tiled 1.2 */
        view_each_key (key, json)
            add_property(&list, (struct json_view){0}, key, view_value(key));
    else
        view_each (item, json)
            add_property(&list, item, view_key(item, "name"), view_key(item, "value"));
}
/* NOLINTEND(misc-no-recursion) */

/* The members of a project's class, or the names of its enum. */
static void add_definition(struct builder *type, struct json_view json) {
    if (view_key(json, "members").at)
        add_properties(type, view_key(json, "members"));
    view_each (name, view_key(json, "values"))
        add_node(type, "value", name).node->text = view_string(type->node->scope, name, "");
}

static void add_form(struct builder *object, struct json_view json) {
    static const char *const forms[] = {"polygon", "polyline", "ellipse",
                                        "capsule", "point",    "text"};
    struct json_view values[COUNT(forms)];
    view_keys(json, COUNT(forms), forms, values);
    for (size_t i = 0; i < COUNT(forms); i++) {
        bool has_points = strncmp(forms[i], "poly", 4) == 0;
        if (!values[i].at || opens(values[i], 'n') ||
            !(has_points || view_is_object(values[i]) || view_flag(values[i], false)))
            continue;
        struct builder form = add_node(object, forms[i], values[i]);
        if (!has_points)
            continue;
        struct text points = {.scope = object->node->scope};
        view_each (point, values[i])
            text_add(&points, "%.17g,%.17g ", view_number(view_key(point, "x"), 0),
                     view_number(view_key(point, "y"), 0));
        set(&form, "points", text_string(&points));
    }
}

static void add_data(struct builder *layer, struct json_view json) {
    struct scope *scope = layer->node->scope;
    struct builder data = add_node(layer, "data", json);
    set(&data, "encoding", node_string(layer->node, "encoding", "csv"));
    set(&data, "compression", node_string(layer->node, "compression", NULL));
    data.node->text = content_of(scope, view_optional(json, "data"));
    view_each (item, view_optional(json, "chunks")) {
        struct builder chunk = add_node(&data, "chunk", item);
        set_values(&chunk, item, true);
        chunk.node->text = content_of(scope, view_key(item, "data"));
    }
}

static void add_image(struct builder *owner, struct json_view json) {
    struct builder image = add_node(owner, "image", json);
    set(&image, "source", node_string(owner->node, "image", NULL));
    set(&image, "trans", node_string(owner->node, "transparentcolor", NULL));
}

static const char *layer_name(struct scope *scope, struct json_view layer) {
    static const char *const names[] = {"objectgroup", "imagelayer", "group"};
    struct json_view type = view_key(layer, "type");
    for (size_t i = 0; i < COUNT(names); i++)
        if (view_is(type, names[i]))
            return names[i];
    if (!view_is(type, "tilelayer"))
        fail_at(scope, ERROR_BAD_MAP, view_place(layer),
                "This layer's \"type\" is missing or unknown. Make it \"tilelayer\", "
                "\"objectgroup\", \"imagelayer\" or \"group\".");
    return "layer";
}

/* The parser's limit on depth bounds these. NOLINTBEGIN(misc-no-recursion) */
static struct builder convert(struct builder *parent, const char *name, struct json_view json);

static void nest(struct builder *parent, const struct nesting *rule, struct json_view json) {
    struct builder wrapper;
    if (rule->wrapper) {
        wrapper = add_node(parent, rule->wrapper, json);
        parent = &wrapper;
    }
    if (!view_is_object(json)) {
        view_each (item, json)
            convert(parent, rule->name, item);
        return;
    }
    bool are_tiles = strcmp(rule->key, "tiles") == 0;
    if (!are_tiles && strcmp(rule->key, "tileproperties") != 0) {
        convert(parent, rule->name, json);
        return;
    }
    view_each_key (id, json) { /* before Tiled 1.2, these two were objects with the ids as keys */
        struct builder tile = are_tiles ? convert(parent, rule->name, view_value(id))
                                        : add_node(parent, rule->name, id);
        set(&tile, "id", view_string(tile.node->scope, id, NULL));
        if (!are_tiles)
            add_properties(&tile, view_value(id));
    }
}

/* A `name` of NULL stands for a layer of any type. */
static struct builder convert(struct builder *parent, const char *name, struct json_view json) {
    struct builder builder =
        add_node(parent, name ? name : layer_name(parent->node->scope, json), json);
    set_values(&builder, json, !name);
    struct json_view properties = view_optional(json, "properties");
    if (properties.at)
        add_properties(&builder, properties);
    if (node_string(builder.node, "image", NULL))
        add_image(&builder, json);
    if (node_is(builder.node, "layer"))
        add_data(&builder, json);
    else if (node_is(builder.node, "object"))
        add_form(&builder, json);
    else if (node_is(builder.node, "propertytype"))
        add_definition(&builder, json);
    for (const struct nesting *rule = nestings; rule < nestings + COUNT(nestings); rule++)
        if (node_is(builder.node, rule->parent))
            nest(&builder, rule, view_optional(json, rule->key));
    return builder;
}
/* NOLINTEND(misc-no-recursion) */

static const char *root_name(const struct file *file, struct json_view json) {
    if (path_has_extension(file->path, PROJECT_EXTENSION))
        return "project";
    if (view_optional(json, "layers").at)
        return "map";
    return view_key(json, "object").at ? "template" : "tileset";
}

const struct node *tree_from_json(struct scope *scope, const struct file *file, double *memory) {
    struct json_view json = view_read(scope, file);
    struct node document = {.scope = scope, .place = {.file = file->path}};
    struct progress progress = {file->bytes.data, 1, .memory = memory};
    *memory += (double)file->bytes.size;
    return convert(&(struct builder){&progress, &document}, root_name(file, json), json).node;
}

bool is_tiled_json(struct scope *scope, const struct file *file) {
    struct scope *scratch = scope_create_child(scope);
    struct json_view json = view_peek(scratch, file);
    bool is_map = view_key(json, "layers").at && view_key(json, "tilewidth").at;
    scope_destroy(scratch);
    return is_map;
}
