#include "api/maps/tiled/from_json.h"

#include "api/maps/tiled/outline.h"
#include "api/maps/tiled/tiled.h"
#include "render/base/limits.h"
#include "render/base/text.h"

#include <string.h>

/* A node that is being filled. */
struct branch {
    const struct file *file;
    struct node *node, *last_child;
    struct names attributes;
    int depth;
};

/* Objects under `key` become nodes called `name`, inside a `wrapper` if there is one. */
static const struct nesting {
    const char *parent, *key, *wrapper, *name;
} nestings[] = {
    {"map", "tilesets", NULL, "tileset"},
    {"map", "layers", NULL, NULL},
    {"group", "layers", NULL, NULL},
    {"objectgroup", "objects", NULL, "object"},
    {"template", "tileset", NULL, "tileset"},
    {"template", "object", NULL, "object"},
    {"tileset", "tileoffset", NULL, "tileoffset"},
    {"tileset", "tiles", NULL, "tile"},
    {"tileset", "terrains", "terraintypes", "terrain"},
    {"tileset", "wangsets", "wangsets", "wangset"},
    {"tile", "animation", "animation", "frame"},
    {"wangset", "colors", NULL, "wangcolor"},
    {"wangset", "edgecolors", NULL, "wangedgecolor"},
    {"wangset", "cornercolors", NULL, "wangcornercolor"},
    {"wangset", "wangtiles", NULL, "wangtile"},
};

static bool same(const char *a, const char *b) {
    return a && strcmp(a, b) == 0;
}

/* `json` gives the line, if it has one. */
static struct branch sprout(struct branch *parent, const char *name, const json_t *json) {
    static const char *none[] = {NULL};
    struct scope *scope = parent->node->scope;
    struct node *node = NEW(scope, struct node, 1);
    *node = (struct node){scope, name, parent->node->place, none, .text = ""};
    if (json_object_get(json, OUTLINE_LINE))
        node->place.line = (int)json_integer_value(json_object_get(json, OUTLINE_LINE));
    *(parent->last_child ? &parent->last_child->next : &parent->node->first_child) = node;
    parent->last_child = node;
    limit_check(scope, LIMIT_DEPTH, parent->depth + 1, node->place);
    return (struct branch){parent->file, node, .depth = parent->depth + 1};
}

/* Tiled writes an empty value where TMX would leave the attribute out. */
static void set(struct branch *branch, const char *key, const char *value) {
    if (!value || !*value)
        return;
    struct names *list = &branch->attributes;
    list->count -= list->count > 0;
    vector_push(branch->node->scope, list, key);
    vector_push(branch->node->scope, list, value);
    vector_push(branch->node->scope, list, NULL);
    branch->node->attributes = list->items;
}

/* NULL for what is not a single value. */
static const char *text_of(struct scope *scope, const json_t *value) {
    if (json_is_integer(value))
        return scope_format(scope, "%lld", json_integer_value(value));
    if (json_is_real(value))
        return scope_format(scope, "%.15g", json_real_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    return json_string_value(value);
}

/* Ids that were written as signed numbers come out as unsigned ones. */
static const char *list_of(struct scope *scope, const json_t *array, bool of_gids) {
    struct text list = {.scope = scope};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        double number = json_is_number(item) ? json_number_value(item) : NAN;
        bool wraps = of_gids && number < 0 && number >= INT32_MIN;
        text_add(&list, "%s%.15g", i ? "," : "", wraps ? number + 0x1p32 : number);
    }
    return text_string(&list);
}

static void add_properties(struct branch *owner, json_t *json) {
    struct scope *scope = owner->node->scope;
    struct branch list = sprout(owner, "properties", NULL);
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *item = json_array_get(json, i);
        struct branch property = sprout(&list, "property", item);
        set(&property, "name", text_of(scope, json_object_get(item, "name")));
        set(&property, "value", text_of(scope, json_object_get(item, "value")));
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json, name, value) { /* before Tiled 1.2 */
        if (same(name, OUTLINE_LINE))
            continue;
        struct branch property = sprout(&list, "property", NULL);
        set(&property, "name", name);
        set(&property, "value", text_of(scope, value));
    }
}

static void add_form(struct branch *object, const json_t *json) {
    static const char *const forms[] = {"polygon", "polyline", "ellipse",
                                        "capsule", "point",    "text"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        const json_t *value = json_object_get(json, forms[i]);
        if (!value || json_is_false(value) || json_is_null(value))
            continue;
        struct branch form = sprout(object, forms[i], NULL);
        struct text points = {.scope = object->node->scope};
        for (size_t j = 0; j < json_array_size(value); j++) {
            const json_t *point = json_array_get(value, j);
            text_add(&points, "%.15g,%.15g ", json_number_value(json_object_get(point, "x")),
                     json_number_value(json_object_get(point, "y")));
        }
        set(&form, "points", text_string(&points));
    }
}

static const char *content_of(const struct branch *branch, const json_t *data) {
    struct scope *scope = branch->node->scope;
    const char *text = outline_list(scope, branch->file->bytes, data);
    if (text || !data || json_is_null(data))
        return text ? text : "";
    if (!json_is_string(data) && !json_is_array(data))
        fail_at(scope, ERROR_BAD_MAP, branch->node->place,
                "This layer's data is neither a list of tiles nor base64. Save the map again from "
                "Tiled.");
    return json_is_string(data) ? json_string_value(data) : list_of(scope, data, true);
}

static void set_values(struct branch *branch, json_t *json, bool is_layer) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json, key, value) {
        if (same(key, "terrain") || same(key, "wangid"))
            set(branch, key, list_of(branch->node->scope, value, false));
        else if (!same(key, OUTLINE_LINE) && !(is_layer && same(key, "type")))
            set(branch, key, text_of(branch->node->scope, value));
    }
}

static void add_data(struct branch *layer, const json_t *json) {
    struct branch data = sprout(layer, "data", NULL);
    set(&data, "encoding", node_string(layer->node, "encoding", "csv"));
    set(&data, "compression", node_string(layer->node, "compression", NULL));
    data.node->text = content_of(layer, json_object_get(json, "data"));
    const json_t *chunks = json_object_get(json, "chunks");
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        json_t *item = json_array_get(chunks, i);
        struct branch chunk = sprout(&data, "chunk", item);
        set_values(&chunk, item, false);
        chunk.node->text = content_of(&chunk, json_object_get(item, "data"));
    }
}

static json_t *object_at(json_t *parent, const char *key) {
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

/* Before Tiled 1.2, tiles and their properties were two objects whose keys were the ids. */
static void list_old_tiles(json_t *tileset) {
    if (json_is_array(json_object_get(tileset, "tiles")))
        return;
    json_t *tiles = object_at(tileset, "tiles"), *list = json_array(), *value = NULL;
    const char *id = NULL;
    json_object_foreach (json_object_get(tileset, "tileproperties"), id, value) {
        if (json_is_object(value))
            json_object_set(object_at(tiles, id), "properties", value);
    }
    json_object_foreach (tiles, id, value) {
        if (json_is_object(value) && json_object_set_new(value, "id", json_string(id)) == 0)
            json_array_append(list, value);
    }
    json_object_set_new(tileset, "tiles", list);
}

static const char *layer_name(const struct branch *parent, const json_t *layer) {
    static const char *const types[] = {"tilelayer", "objectgroup", "imagelayer", "group", NULL};
    const char *type = json_string_value(json_object_get(layer, "type"));
    struct node probe = *parent->node;
    probe.name = "layer";
    probe.attributes = (const char *[]){"type", type ? type : "", NULL};
    return node_choice(&probe, "type", types) ? type : "layer";
}

/* `sprout` bounds the depth. NOLINTNEXTLINE(misc-no-recursion) */
static void convert(struct branch *parent, const char *name, json_t *json) {
    struct branch branch = sprout(parent, name ? name : layer_name(parent, json), json);
    set_values(&branch, json, !name);
    if (json_object_get(json, "properties"))
        add_properties(&branch, json_object_get(json, "properties"));
    if (node_string(branch.node, "image", NULL)) {
        struct branch image = sprout(&branch, "image", NULL);
        set(&image, "source", node_string(branch.node, "image", NULL));
        set(&image, "trans", node_string(branch.node, "transparentcolor", NULL));
    }
    if (node_is(branch.node, "layer"))
        add_data(&branch, json);
    else if (node_is(branch.node, "object"))
        add_form(&branch, json);
    else if (node_is(branch.node, "tileset"))
        list_old_tiles(json);
    for (const struct nesting *rule = nestings; rule < nestings + COUNT(nestings); rule++) {
        json_t *value =
            node_is(branch.node, rule->parent) ? json_object_get(json, rule->key) : NULL;
        struct branch wrapper, *holder = &branch;
        if (value && rule->wrapper) {
            wrapper = sprout(&branch, rule->wrapper, NULL);
            holder = &wrapper;
        }
        if (json_object_size(value))
            convert(holder, rule->name, value);
        for (size_t i = 0; i < json_array_size(value); i++)
            convert(holder, rule->name, json_array_get(value, i));
    }
}

static const char *root_name(const json_t *json) {
    if (json_object_get(json, "layers"))
        return "map";
    return json_object_get(json, "object") ? "template" : "tileset";
}

const struct node *tree_from_json(struct scope *scope, const struct file *file) {
    json_t *json = outline_parse(scope, file->bytes);
    if (!json)
        json = json_read(scope, file); /* names the line and the cause */
    struct node document = {.scope = scope, .place = {.file = file->path}};
    convert(&(struct branch){file, &document}, root_name(json), json);
    return document.first_child;
}

bool is_tiled_json(struct scope *scope, struct bytes bytes) {
    static const char sign[] = "\"tilewidth\""; /* spares other formats the parsing */
    if (!bytes.size || !memmem(bytes.data, bytes.size, sign, strlen(sign)))
        return false;
    struct scope *scratch = scope_create_child(scope);
    const json_t *json = outline_parse(scratch, bytes);
    bool is_map = json_object_get(json, "layers") && json_object_get(json, "tilewidth");
    scope_destroy(scratch);
    return is_map;
}
