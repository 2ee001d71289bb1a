#include "api/maps/tiled/from_json.h"

#include "api/files/skim.h"
#include "api/maps/tiled/reader.h"
#include "api/maps/tiled/tiled.h"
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
struct branch {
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

static bool opens(struct skim value, char bracket) {
    return value.at && *value.at == (uint8_t)bracket;
}

static int line_of(struct progress *progress, struct skim value) {
    for (; value.at && progress->at < value.at; progress->at++)
        progress->line += *progress->at == '\n';
    while (value.at && progress->at > value.at)
        progress->line -= *--progress->at == '\n';
    return progress->line;
}

static struct branch sprout(struct branch *parent, const char *name, struct skim json) {
    static const char *none[] = {NULL};
    struct scope *scope = parent->node->scope;
    struct place place = {parent->node->place.file, line_of(parent->progress, json)};
    limit_check(scope, LIMIT_TILES, ++parent->progress->node_count, place);
    limit_check(scope, LIMIT_TREE, *parent->progress->memory += NODE_BYTES, place);
    struct node *node = NEW(scope, struct node, 1);
    *node = (struct node){scope, name, place, none, .text = ""};
    *(parent->last_child ? &parent->last_child->next : &parent->node->first_child) = node;
    parent->last_child = node;
    return (struct branch){parent->progress, node};
}

/* Tiled writes an empty value where TMX would leave the attribute out. */
static void set(struct branch *branch, const char *key, const char *value) {
    limit_check(branch->node->scope, LIMIT_TREE, *branch->progress->memory += ATTRIBUTE_BYTES,
                branch->node->place);
    if (!value)
        return;
    struct names *list = &branch->attributes;
    list->count -= list->count > 0;
    vector_push(branch->node->scope, list, key);
    vector_push(branch->node->scope, list, *value ? value : node_empty);
    vector_push(branch->node->scope, list, NULL);
    branch->node->attributes = list->items;
}

static const char *text_of(struct scope *scope, struct skim value) {
    if (opens(value, '[') || opens(value, '{'))
        return node_container;
    return opens(value, 'n') ? node_null : skim_text(scope, value);
}

/* A list of numbers is CSV as it stands. A string may be either that or base64. */
static const char *content_of(struct scope *scope, struct skim value) {
    if (!opens(value, '['))
        return skim_string(scope, value, "");
    struct bytes list = skim_inner(value);
    char *text = scope_reserve(scope, list.size + 1, 1);
    *(char *)mempcpy(text, list.data, list.size) = 0;
    return text;
}

static void set_values(struct branch *branch, struct skim json, bool is_layer) {
    struct scope *scope = branch->node->scope;
    skim_each_key (key, json) {
        struct skim value = skim_value(key);
        bool is_list = opens(value, '[') && (skim_is(key, "terrain") || skim_is(key, "wangid"));
        if (!(is_layer && (skim_is(key, "type") || skim_is(key, "data"))))
            set(branch, skim_string(scope, key, ""),
                is_list ? content_of(scope, value) : text_of(scope, value));
    }
}

/* The parser's limit on depth bounds these. NOLINTBEGIN(misc-no-recursion) */
static void add_properties(struct branch *owner, struct skim json);

/* `entry` is the object that holds `value` beside its type, or is absent. */
static void add_value(struct branch *property, struct skim entry, struct skim value) {
    struct scope *scope = property->node->scope;
    struct skim type =
        skim_or(skim_optional(entry, "propertytype"), skim_optional(entry, "propertyType"));
    set(property, "propertytype", skim_text(scope, type));
    set(property, "value", skim_text(scope, value));
    if (skim_is_object(value))
        add_properties(property, value);
    if (!opens(value, '['))
        return;
    skim_each (element, value) {
        struct branch item = sprout(property, "item", element);
        bool is_entry = skim_is_object(element) && skim_key(element, "value").at;
        add_value(&item, is_entry ? element : (struct skim){0},
                  is_entry ? skim_key(element, "value") : element);
    }
}

static void add_property(struct branch *list, struct skim entry, struct skim name,
                         struct skim value) {
    struct branch property = sprout(list, "property", name);
    set(&property, "name", text_of(list->node->scope, name));
    add_value(&property, entry, value);
}

static void add_properties(struct branch *owner, struct skim json) {
    struct branch list = sprout(owner, "properties", json);
    if (skim_is_object(json)) /* the members of a class, and all properties before Tiled 1.2 */
        skim_each_key (key, json)
            add_property(&list, (struct skim){0}, key, skim_value(key));
    else
        skim_each (item, json)
            add_property(&list, item, skim_key(item, "name"), skim_key(item, "value"));
}
/* NOLINTEND(misc-no-recursion) */

/* The members of a project's class, or the names of its enum. */
static void add_definition(struct branch *type, struct skim json) {
    if (skim_key(json, "members").at)
        add_properties(type, skim_key(json, "members"));
    skim_each (name, skim_key(json, "values"))
        sprout(type, "value", name).node->text = skim_string(type->node->scope, name, "");
}

static void add_form(struct branch *object, struct skim json) {
    static const char *const forms[] = {"polygon", "polyline", "ellipse",
                                        "capsule", "point",    "text"};
    struct skim values[COUNT(forms)];
    skim_keys(json, COUNT(forms), forms, values);
    for (size_t i = 0; i < COUNT(forms); i++) {
        bool has_points = strncmp(forms[i], "poly", 4) == 0;
        if (!values[i].at || opens(values[i], 'n') ||
            !(has_points || skim_is_object(values[i]) || skim_flag(values[i], false)))
            continue;
        struct branch form = sprout(object, forms[i], values[i]);
        if (!has_points)
            continue;
        struct text points = {.scope = object->node->scope};
        skim_each (point, values[i])
            text_add(&points, "%.17g,%.17g ", skim_number(skim_key(point, "x"), 0),
                     skim_number(skim_key(point, "y"), 0));
        set(&form, "points", text_string(&points));
    }
}

static void add_data(struct branch *layer, struct skim json) {
    struct scope *scope = layer->node->scope;
    struct branch data = sprout(layer, "data", json);
    set(&data, "encoding", node_string(layer->node, "encoding", "csv"));
    set(&data, "compression", node_string(layer->node, "compression", NULL));
    data.node->text = content_of(scope, skim_optional(json, "data"));
    skim_each (item, skim_optional(json, "chunks")) {
        struct branch chunk = sprout(&data, "chunk", item);
        set_values(&chunk, item, true);
        chunk.node->text = content_of(scope, skim_key(item, "data"));
    }
}

static void add_image(struct branch *owner, struct skim json) {
    struct branch image = sprout(owner, "image", json);
    set(&image, "source", node_string(owner->node, "image", NULL));
    set(&image, "trans", node_string(owner->node, "transparentcolor", NULL));
}

static const char *layer_name(struct scope *scope, struct skim layer) {
    static const char *const names[] = {"objectgroup", "imagelayer", "group"};
    struct skim type = skim_key(layer, "type");
    for (size_t i = 0; i < COUNT(names); i++)
        if (skim_is(type, names[i]))
            return names[i];
    if (!skim_is(type, "tilelayer"))
        fail_at(scope, ERROR_BAD_MAP, skim_place(layer),
                "This layer's \"type\" is missing or unknown. Make it \"tilelayer\", "
                "\"objectgroup\", \"imagelayer\" or \"group\".");
    return "layer";
}

/* The parser's limit on depth bounds these. NOLINTBEGIN(misc-no-recursion) */
static struct branch convert(struct branch *parent, const char *name, struct skim json);

static void nest(struct branch *parent, const struct nesting *rule, struct skim json) {
    struct branch wrapper;
    if (rule->wrapper) {
        wrapper = sprout(parent, rule->wrapper, json);
        parent = &wrapper;
    }
    if (!skim_is_object(json)) {
        skim_each (item, json)
            convert(parent, rule->name, item);
        return;
    }
    bool are_tiles = strcmp(rule->key, "tiles") == 0;
    if (!are_tiles && strcmp(rule->key, "tileproperties") != 0) {
        convert(parent, rule->name, json);
        return;
    }
    skim_each_key (id, json) { /* before Tiled 1.2, these two were objects with the ids as keys */
        struct branch tile = are_tiles ? convert(parent, rule->name, skim_value(id))
                                       : sprout(parent, rule->name, id);
        set(&tile, "id", skim_string(tile.node->scope, id, NULL));
        if (!are_tiles)
            add_properties(&tile, skim_value(id));
    }
}

/* A `name` of NULL stands for a layer of any type. */
static struct branch convert(struct branch *parent, const char *name, struct skim json) {
    struct branch branch =
        sprout(parent, name ? name : layer_name(parent->node->scope, json), json);
    set_values(&branch, json, !name);
    struct skim properties = skim_optional(json, "properties");
    if (properties.at)
        add_properties(&branch, properties);
    if (node_string(branch.node, "image", NULL))
        add_image(&branch, json);
    if (node_is(branch.node, "layer"))
        add_data(&branch, json);
    else if (node_is(branch.node, "object"))
        add_form(&branch, json);
    else if (node_is(branch.node, "propertytype"))
        add_definition(&branch, json);
    for (const struct nesting *rule = nestings; rule < nestings + COUNT(nestings); rule++)
        if (node_is(branch.node, rule->parent))
            nest(&branch, rule, skim_optional(json, rule->key));
    return branch;
}
/* NOLINTEND(misc-no-recursion) */

static const char *root_name(const struct file *file, struct skim json) {
    if (path_has_extension(file->path, PROJECT_EXTENSION))
        return "project";
    if (skim_optional(json, "layers").at)
        return "map";
    return skim_key(json, "object").at ? "template" : "tileset";
}

const struct node *tree_from_json(struct scope *scope, const struct file *file, double *memory) {
    struct skim json = skim_read(scope, file);
    struct node document = {.scope = scope, .place = {.file = file->path}};
    struct progress progress = {file->bytes.data, 1, .memory = memory};
    *memory += (double)file->bytes.size;
    return convert(&(struct branch){&progress, &document}, root_name(file, json), json).node;
}

bool is_tiled_json(struct scope *scope, const struct file *file) {
    struct scope *scratch = scope_create_child(scope);
    struct skim json = skim_peek(scratch, file);
    bool is_map = skim_key(json, "layers").at && skim_key(json, "tilewidth").at;
    scope_destroy(scratch);
    return is_map;
}
