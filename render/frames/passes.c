#include "render/frames/passes.h"

#include <string.h>

/* The planes that most water has nothing in, and what the shader takes a missing one to hold. */
static const struct {
    enum plane plane;
    pixel empty;
} sparse_planes[] = {
    {PLANE_REFLECTIONS, 0}, {PLANE_RIPPLES, PIXEL_WHITE}, {PLANE_FALLS, 0}, {PLANE_OBSTACLES, 0}};

struct passes *passes_create(struct scope *scope, const struct prepared_scene *prepared) {
    struct passes *passes = NEW(scope, struct passes, 1);
    passes->count = prepared->scene->bodies.count;
    memcpy(passes->programs, prepared->programs, passes->count * sizeof *passes->programs);
    return passes;
}

static unsigned sparse_fields(void) {
    unsigned fields = 0;
    for (size_t i = 0; i < COUNT(sparse_planes); i++)
        fields |= plane_table[sparse_planes[i].plane].field;
    return fields;
}

/* A plugin may read a plane any way off, and water that wraps reads it at the far side. */
static bool reads_nearby(const struct program *program) {
    return !settings_have_plugin(program->settings) && !program->wraps;
}

/* How far off the built-in effects read those planes, in map pixels. */
static double reach_of(const struct settings *settings) {
    return fmax(2 * settings_number(settings, REFLECTION_DISTORTION) +
                    settings_number(settings, DISPLACE_AMPLITUDE),
                1);
}

/* The smallest part of `block` that holds all its pixels that are not empty. */
static struct rect filled_part(const pixel *plane, struct rect window, struct rect block,
                               pixel empty) {
    struct rect part = {0};
    for (int y = block.y; y < block.y + block.height; y++) {
        const pixel *row = plane + rect_index(window, block.x, y);
        pixel differences = 0;
        for (int x = 0; x < block.width; x++)
            differences |= row[x] ^ empty;
        for (int x = 0; differences && x < block.width; x++)
            if (row[x] != empty)
                part = rect_union(part, (struct rect){block.x + x, y, 1, 1});
    }
    return part;
}

static void mark_busy(struct blocks *busy, const struct prepared_scene *prepared, int reach) {
    const struct rect window = prepared->window;
    for (size_t i = 0; i < COUNT(sparse_planes); i++) {
        const pixel *plane = prepared->planes[sparse_planes[i].plane];
        const struct blocks *live = &prepared->live_planes[sparse_planes[i].plane];
        if (!plane)
            continue;
        rect_each (column, row, busy->grid) {
            struct rect part = rect_intersect(window, (struct rect){window.x + column * BLOCK_SIZE,
                                                                    window.y + row * BLOCK_SIZE,
                                                                    BLOCK_SIZE, BLOCK_SIZE});
            if (!live->marks[rect_index(live->grid, column, row)])
                part = filled_part(plane, window, part, sparse_planes[i].empty);
            if (!rect_is_empty(part))
                blocks_mark(busy, rect_grow(part, reach));
        }
    }
}

void passes_specialize(struct scope *scope, struct passes *passes,
                       const struct prepared_scene *prepared) {
    double reach = 0;
    for (size_t body = 0; body < prepared->scene->bodies.count; body++) {
        struct program *program = &passes->programs[body];
        program->has_constant_defaults = true;
        if (!(program->fields & sparse_fields()) || !reads_nearby(program))
            continue;
        reach = fmax(reach, reach_of(program->settings));
        passes->plain[body] = (uint8_t)passes->count;
        passes->programs[passes->count] = *program;
        passes->programs[passes->count++].fields &= ~sparse_fields();
    }
    passes->busy = blocks_create(scope, prepared->window);
    if (reach)
        mark_busy(&passes->busy, prepared, ceil_int(reach * prepared->camera.projection.density));
}

uint8_t passes_find(const struct passes *passes, int body, struct rect *row) {
    const uint8_t own = (uint8_t)(body - 1), plain = passes->plain[own];
    if (!plain)
        return own;
    const struct blocks *busy = &passes->busy;
    const uint8_t *marks =
        busy->marks + rect_index(busy->grid, 0, (row->y - busy->window.y) / BLOCK_SIZE);
    const int left = row->x - busy->window.x, first = left / BLOCK_SIZE;
    int end = first + 1;
    while (end * BLOCK_SIZE < left + row->width && marks[end] == marks[first])
        end++;
    row->width = min_int(row->width, end * BLOCK_SIZE - left);
    return marks[first] ? own : plain;
}
