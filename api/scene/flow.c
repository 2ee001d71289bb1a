#include "api/scene/parts.h"

#include "api/files/bytes.h"
#include "render/flow/flow.h"

static struct point read_direction(const struct cursor *list) {
    struct point direction = cursor_point(list);
    double length = fmax(1, hypot(direction.x, direction.y));
    return (struct point){direction.x / length, direction.y / length};
}

static const struct image *read_grid(const struct cursor *grid) {
    struct scope *scope = grid->document->scope;
    size_t width = json_array_size(json_array_get(grid->value, 0)), height = cursor_count(grid);
    cursor_each (row, grid)
        if (cursor_count(&row) != width)
            fail_at(scope, ERROR_BAD_VALUE, cursor_place(&row),
                    "%s has %zu colours, but the first row has %zu. Make the rows equally long.",
                    cursor_name(&row), cursor_count(&row), width);
    struct image *image = image_create(scope, (int)width, (int)height);
    rect_each (x, y, image_rect(image)) {
        json_t *color = json_array_get(json_array_get(grid->value, (size_t)y), (size_t)x);
        color_parse(json_string_value(color), image_at(image, x, y));
    }
    return image;
}

static struct stroke read_stroke(const struct cursor *json) {
    struct scope *scope = json->document->scope;
    struct stroke stroke = {
        .radius = cursor_number(json, "radius"),
        .strength = cursor_number(json, "strength"),
        .mode = (enum stroke_mode)cursor_choice(json, "mode"),
        .place = cursor_place(json),
    };
    struct cursor path = cursor_key(json, "path");
    if (stroke.mode == STROKE_PAINT && cursor_count(&path) < 2)
        fail_at(scope, ERROR_BAD_VALUE, cursor_place(&path),
                "%s has one point, so it has no direction to paint. Add a second point.",
                cursor_name(&path));
    cursor_each (point, &path)
        vector_push(scope, &stroke.path, cursor_point(&point));
    return stroke;
}

static void read_mouths(struct flow *flow, const struct cursor *list, bool is_source) {
    cursor_each (point, list)
        vector_push(
            list->document->scope, &flow->endpoints,
            {cursor_point(&point), is_source, cursor_place(&point), cursor_is_shared(&point)});
}

static enum flow_kind read_kind(const struct cursor *json, bool has_strokes) {
    static const struct {
        const char *key;
        enum flow_kind kind;
    } ways[] = {{"direction", FLOW_STEADY},
                {"map", FLOW_MAP},
                {"grid", FLOW_GRID},
                {"sources", FLOW_SOLVED},
                {"sinks", FLOW_SOLVED}};
    enum flow_kind kind = has_strokes && !cursor_flag(json, "found") ? FLOW_STEADY : FLOW_SOLVED;
    const char *chosen = NULL;
    for (size_t i = 0; i < COUNT(ways); i++) {
        struct cursor way = cursor_key(json, ways[i].key);
        if (!way.given)
            continue;
        if (chosen && kind != ways[i].kind)
            fail_at(json->document->scope, ERROR_BAD_VALUE, cursor_place(&way),
                    "%s has both %s and %s, and each sets the whole current. Keep one; strokes "
                    "can change parts of it.",
                    cursor_name(json), chosen, way.key);
        chosen = way.key;
        kind = ways[i].kind;
    }
    return kind;
}

const struct flow *flow_read(const struct cursor *json) {
    struct flow *flow = NEW(json->document->scope, struct flow, 1);
    struct cursor direction = cursor_key(json, "direction"), strokes = cursor_key(json, "strokes");
    struct cursor map = cursor_key(json, "map"), grid = cursor_key(json, "grid");
    struct cursor sources = cursor_key(json, "sources"), sinks = cursor_key(json, "sinks");
    flow->kind = read_kind(json, cursor_count(&strokes));
    flow->direction = read_direction(&direction);
    flow->y_up = cursor_flag(json, "y_up");
    if (flow->kind == FLOW_MAP)
        flow->image = cursor_image(&map);
    if (flow->kind == FLOW_GRID)
        flow->image = read_grid(&grid);
    read_mouths(flow, &sources, true);
    read_mouths(flow, &sinks, false);
    cursor_each (stroke, &strokes)
        vector_push(json->document->scope, &flow->strokes, read_stroke(&stroke));
    return flow;
}
