/* A map's header, and its tree of groups flattened into layers. */
#include "api/maps/tiled/tiled.h"

#include "api/maps/tiled/images.h"
#include "api/maps/tiled/objects.h"
#include "render/base/limits.h"

static const struct layer_type {
    const char *name;
    enum layer_kind kind;
    void (*read)(struct tiled_reader *, const struct member *, struct layer *);
} layer_types[] = {
    {"layer", LAYER_TILES, cells_read},
    {"objectgroup", LAYER_OBJECTS, objects_read},
    {"imagelayer", LAYER_IMAGE, picture_read},
};

static const struct layer_type *layer_type_of(const struct node *node) {
    for (size_t i = 0; i < COUNT(layer_types); i++)
        if (node_is(node, layer_types[i].name))
            return &layer_types[i];
    return NULL;
}

static struct appearance read_appearance(const struct node *node, struct appearance outer) {
    static const char *const modes[] = {"normal",     "add",        "multiply",   "screen",
                                        "overlay",    "darken",     "lighten",    "color-dodge",
                                        "color-burn", "hard-light", "soft-light", "difference",
                                        "exclusion",  NULL};
    /* Before Tiled 0.15, an image layer's offset was its position. */
    const struct node *old = node_is(node, "imagelayer") ? node : NULL;
    outer.offset.x += node_number(node, "offsetx", node_number(old, "x", 0));
    outer.offset.y += node_number(node, "offsety", node_number(old, "y", 0));
    pixel tint = tiled_color(node, "tintcolor", PIXEL_WHITE);
    for (int i = 0; i < 4; i++)
        outer.tint[i] *= channel_of(tint, i) / 255.0;
    outer.opacity *= clamp(node_number(node, "opacity", 1), 0, 1);
    outer.hidden |= !tiled_flag(node, "visible", true);
    outer.tinted |= tint != PIXEL_WHITE;
    outer.mode =
        (enum blend_mode)node_choice(node, "mode", modes); /* a group's is not passed down */
    return outer;
}

/* The tree's own limit on depth bounds this. NOLINTNEXTLINE(misc-no-recursion) */
static void flatten(struct tiled_reader *reader, const struct member *group,
                    const struct owner *outer, struct members *layers) {
    for (const struct node *node = group->node->first_child; node; node = node->next) {
        struct member member = {.node = node, .type = layer_type_of(node)};
        if (!member.type && !node_is(node, "group"))
            continue;
        member.outermost = group->outermost ? group->outermost : node;
        member.appearance = read_appearance(node, group->appearance);
        member.has_parallax = group->has_parallax || node_number(node, "parallaxx", 1) != 1 ||
                              node_number(node, "parallaxy", 1) != 1;
        marks_extend(reader, &member.marks, &group->marks, node);
        struct owner owner = {{node}, outer};
        if (member.type) {
            marks_read(reader, &member.marks, &owner);
            vector_push(reader->scope, layers, member);
        } else {
            marks_add(reader, &member.marks, MARK_NAME, node_string(node, "name", ""));
            flatten(reader, &member, &owner, layers);
        }
    }
}

struct filling {
    struct tiled_reader *reader;
    struct member *member;
    struct layer *layer;
};

static void open_image(struct scope *scope, void *context) {
    (void)scope;
    const struct filling *filling = context;
    filling->member->image = image_read(filling->reader, image_of(filling->member->node));
}

static void fill(struct scope *scope, void *context) {
    (void)scope;
    const struct filling *filling = context;
    filling->member->type->read(filling->reader, filling->member, filling->layer);
}

/* Art for the editor alone, such as collision tiles, is often hidden and not shipped. */
static bool attempt(void (*step)(struct scope *, void *), struct filling filling) {
    struct error error;
    if (scope_try(filling.reader->scope, step, &filling, &error))
        return true;
    if (!filling.member->appearance.hidden || error_blame(error.code) == BLAME_SIZE)
        fail_with(filling.reader->scope, &error);
    return false;
}

static struct layer read_layer(struct tiled_reader *reader, struct member *member) {
    const struct layer empty = {.name = node_string(member->node, "name", ""),
                                .kind = member->type->kind,
                                .role = member->appearance.mode == BLEND_NORMAL ? ROLE_UNKNOWN
                                                                                : ROLE_FLAT,
                                .hidden = member->appearance.hidden,
                                .has_parallax = member->has_parallax,
                                .marks = member->marks};
    struct layer layer = empty;
    return attempt(fill, (struct filling){reader, member, &layer}) ? layer : empty;
}

struct tiled_reader *tiled_reader_create(struct scope *scope, struct bundle *bundle) {
    struct tiled_reader reader = {.scope = scope,
                                  .bundle = bundle,
                                  .tileset_files = index_create(scope),
                                  .template_files = index_create(scope),
                                  .made_images = index_create(scope)};
    return scope_copy(scope, &reader, sizeof reader);
}

struct map *tiled_read(struct tiled_reader *reader, const struct file *file) {
    struct scope *scope = reader->scope;
    struct map *map = reader->map = NEW(scope, struct map, 1);
    struct tiled_source *source = NEW(scope, struct tiled_source, 1);
    reader->path = file->path;
    const struct node *root = tiled_parse(reader, file, "map");
    map->tile_width = tiled_length(root, "tilewidth", 0, 1);
    map->tile_height = tiled_length(root, "tileheight", 0, 1);
    map->background = tiled_color(root, "backgroundcolor", 0);
    reader->grid = grid_read(root);
    map->view = reader->grid.orientation == ORTHOGONAL ? VIEW_AUTO : VIEW_TOP;
    reader->tilesets = tilesets_read(reader, root);
    struct members members = {0};
    flatten(reader,
            &(struct member){.node = root, .appearance = {.tint = {1, 1, 1, 1}, .opacity = 1}},
            NULL, &members);
    struct scope *scratch = scope_create_child(scope);
    vector_each (member, &members) {
        member->cells = data_read(reader, scratch, member->node);
        if (image_of(member->node))
            attempt(open_image, (struct filling){reader, member});
    }
    struct rect canvas = canvas_of(&reader->grid, &members);
    limit_check_size(scope, canvas.width, canvas.height, root->place);
    if (rect_is_empty(canvas))
        fail_at(scope, ERROR_BAD_MAP, root->place,
                "This map's grid covers no pixel. Make its tiles larger.");
    map->width = canvas.width;
    map->height = canvas.height;
    vector_each (member, &members) {
        member->appearance.offset.x -= canvas.x;
        member->appearance.offset.y -= canvas.y;
        vector_push(scope, &map->layers, read_layer(reader, member));
        vector_push(scope, &source->layers, member->outermost);
    }
    scope_destroy(scratch);
    source->reader = *reader;
    source->file = file;
    source->root = root;
    source->cells = extent_of(&reader->grid, &members);
    source->canvas = canvas;
    map->tiled = source;
    return map;
}
