/* Object layers: tile objects are drawn, and the outlines of the others can select water. */
#include "api/maps/tiled/objects.h"

#include <stdlib.h>
#include <string.h>

enum {
    ARC_STEPS = 16
};

struct template {
    const struct node *object;
    struct tilesets tilesets;
};

struct object {
    struct node node; /* with its template as defaults */
    const struct tilesets *tilesets;
    double y;
    size_t order;
};

VECTOR_TYPE(outline, struct point);

static const struct template *template_of(struct tiled_reader *reader, const struct node *node) {
    const char *path =
        path_resolve(reader->scope, node->place.file, node_require(node, "template"));
    struct template *template = index_get(reader->template_files, path);
    if (template)
        return template;
    const struct node *root = tiled_open(reader, node, "template", "template");
    template = NEW(reader->scope, struct template, 1);
    *template = (struct template){node_child(root, "object"), tilesets_read(reader, root)};
    index_set(reader->template_files, path, template);
    return template;
}

static struct object read_object(struct tiled_reader *reader, const struct node *node,
                                 size_t order) {
    struct object object = {*node, &reader->tilesets, node_number(node, "y", 0), order};
    if (node_string(node, "template", NULL)) {
        const struct template *template = template_of(reader, node);
        object.node.defaults = template->object;
        if (!node_string(node, "gid", NULL))
            object.tilesets = &template->tilesets;
    }
    return object;
}

static int compare_objects(const void *a, const void *b) {
    const struct object *first = a, *second = b;
    if (first->y != second->y)
        return first->y < second->y ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

/* From screen pixels around the object's position, about which it turns. */
static struct transform object_to_map(const struct grid *grid, const struct node *node,
                                      struct point offset) {
    struct point at = transform_point(
        grid->to_screen, (struct point){node_number(node, "x", 0), node_number(node, "y", 0)});
    return transform_then(rotation(node_number(node, "rotation", 0)),
                          translation(at.x + offset.x, at.y + offset.y));
}

/* `tile` is where the object's tile has its class and properties, which the object's replace. */
static struct marks object_marks(struct tiled_reader *reader, const struct node *node,
                                 struct owner tile) {
    struct marks marks = {0};
    marks_add(reader, &marks, MARK_NAME, node_string(node, "name", ""));
    marks_read(reader, &marks,
               &(struct owner){{node, node->defaults, tile.nodes[0], tile.nodes[1]}, tile.outer});
    return marks;
}

/* Items have no marks, so an object that has some gets a tile of its own, with the same cels. */
static const struct tile *marked_tile(struct tiled_reader *reader, const struct brush *brush,
                                      const struct node *node) {
    const struct tile *tile = brush->tile;
    if (!*node_string(node, "name", "") && !has_marks(node) && !has_marks(node->defaults))
        return tile;
    struct tile *copy = scope_copy(reader->scope, tile, sizeof *tile);
    copy->marks = object_marks(reader, node, brush->owner);
    tiled_count_tiles(reader, (double)tile->marks.count, node);
    vector_each (mark, &tile->marks)
        if (mark->kind != MARK_CLASS && mark->kind != MARK_PROPERTY)
            vector_push(reader->scope, &copy->marks, *mark);
    return copy;
}

static void add_tile(struct tiled_reader *reader, const struct object *object, uint32_t gid,
                     const struct appearance *appearance, struct layer *layer) {
    const struct node *node = &object->node;
    const struct brush *brush = tilesets_find(object->tilesets, gid, node);
    if (!brush)
        return;
    struct point size = {node_number(node, "width", 0), node_number(node, "height", 0)};
    size.x = size.x != 0 ? size.x : brush->tile->width;
    size.y = size.y != 0 ? size.y : brush->tile->height;
    struct transform anchored =
        transform_then(brush_transform(&reader->grid, brush, gid, size),
                       translation(-brush->anchor.x * size.x, (1 - brush->anchor.y) * size.y));
    struct transform to_map =
        transform_then(anchored, object_to_map(&reader->grid, node, appearance->offset));
    layer_place(reader, layer,
                tiled_item(marked_tile(reader, brush, node), to_map, appearance,
                           node_number(node, "opacity", 1)));
}

static struct outline polygon_outline(struct scope *scope, const struct node *polygon) {
    struct outline outline = {0};
    for (const char *at = node_string(polygon, "points", ""); *at;) {
        char *comma = NULL, *end = NULL;
        struct point corner = {strtod(at, &comma), NAN};
        if (comma != at && *comma == ',')
            corner.y = strtod(comma + 1, &end);
        if (!end || end == comma + 1 || !isfinite(corner.x + corner.y))
            node_refuse(polygon, "points", "a list such as \"0,0 8,0 8,8\"");
        vector_push(scope, &outline, corner);
        for (at = end; *at && strchr(" \t\r\n", *at);)
            at++;
    }
    return outline;
}

/* A box whose corners are quarters of an ellipse with these radii. */
static struct outline rounded_outline(struct scope *scope, struct point size, struct point radius) {
    struct outline outline = {0};
    for (int quarter = 0; quarter < 4; quarter++) {
        struct point centre = {quarter % 3 ? radius.x : size.x - radius.x,
                               quarter < 2 ? size.y - radius.y : radius.y};
        for (int i = 0; i <= ARC_STEPS; i++) {
            double angle = TAU / 4 * (quarter + (double)i / ARC_STEPS);
            vector_push(scope, &outline,
                        {centre.x + radius.x * cos(angle), centre.y + radius.y * sin(angle)});
        }
    }
    return outline;
}

/* Empty for what has no inside: points, lines and text. */
static struct outline object_outline(struct scope *scope, const struct node *node) {
    const struct node *form = NULL;
    for (const struct node *holder = node; holder && !form; holder = holder->defaults)
        for (form = holder->first_child; form && node_is(form, "properties");)
            form = form->next;
    if (form && node_is(form, "polygon"))
        return polygon_outline(scope, form);
    struct outline outline = {0};
    double width = node_number(node, "width", 0), height = node_number(node, "height", 0);
    if (width == 0 || height == 0)
        return outline;
    for (int i = 0; !form && i < 4; i++)
        vector_push(scope, &outline, {i == 1 || i == 2 ? width : 0, i >= 2 ? height : 0});
    struct point size = {width, height};
    double radius = fmin(fabs(width), fabs(height)) / 2;
    if (form && node_is(form, "ellipse"))
        return rounded_outline(scope, size, (struct point){width / 2, height / 2});
    if (form && node_is(form, "capsule"))
        return rounded_outline(scope, size,
                               (struct point){copysign(radius, width), copysign(radius, height)});
    return outline;
}

static void add_shape(struct tiled_reader *reader, const struct node *node, struct point offset,
                      struct layer *layer) {
    struct outline outline = object_outline(reader->scope, node);
    tiled_count_tiles(reader, (double)outline.count, node);
    if (outline.count < 3)
        return;
    struct transform slant = reader->grid.to_screen;
    slant.x = slant.y = 0;
    struct transform to_map = transform_then(slant, object_to_map(&reader->grid, node, offset));
    vector_each (corner, &outline)
        *corner = transform_point(to_map, *corner);
    vector_push(reader->scope, &layer->shapes,
                {outline.items, (int)outline.count,
                 object_marks(reader, node, (struct owner){.outer = NULL})});
}

void objects_read(struct tiled_reader *reader, const struct member *member, struct layer *layer) {
    const struct node *node = member->node;
    const struct appearance *appearance = &member->appearance;
    VECTOR(struct object) objects = {0};
    node_each (child, node, "object")
        vector_push(reader->scope, &objects, read_object(reader, child, objects.count));
    tiled_count_tiles(reader, (double)objects.count, node);
    bool by_index = node_choice(node, "draworder", (const char *[]){"topdown", "index", NULL});
    if (objects.count && !by_index)
        qsort(objects.items, objects.count, sizeof *objects.items, compare_objects);
    vector_each (object, &objects) {
        uint32_t gid = tiled_gid(&object->node);
        if (!(gid & GID_NUMBER))
            add_shape(reader, &object->node, appearance->offset, layer);
        else if (tiled_flag(&object->node, "visible", true))
            add_tile(reader, object, gid, appearance, layer);
    }
}
