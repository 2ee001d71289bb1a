/*
 * Seen from above, each material is a smooth field through the cells' centres, positive inside,
 * with noise added. Seen from the side, cells keep their straight edges.
 */
#include "api/sketch/terrain.h"

#include "render/base/parallel.h"
#include "render/base/random.h"

#include <string.h>

/* Pixels of a row that are worked on together. */
#define SPAN 256

/* A cell is strengthened until its field is about this at its centre, so lone cells survive. */
#define LEAST_AT_CENTRE 0.62F

/* The rows of bank that show where one material lies north of another. */
static const uint8_t bank_heights[MATERIAL_COUNT][MATERIAL_COUNT] = {
    [MATERIAL_SAND] = {[MATERIAL_NONE] = 8, [MATERIAL_WATER] = 2},
    [MATERIAL_GRASS] = {[MATERIAL_NONE] = 12, [MATERIAL_WATER] = 11},
    [MATERIAL_STONE] =
        {[MATERIAL_NONE] = 12, [MATERIAL_WATER] = 12, [MATERIAL_SAND] = 7, [MATERIAL_GRASS] = 7},
};

/* What lies over grass, from the bottom up. */
static const enum material material_order[] = {MATERIAL_SAND, MATERIAL_STONE, MATERIAL_WATER,
                                               MATERIAL_NONE};

struct shaping {
    const struct plan *plan;
    struct texel *texels;
    float
        *fields[COUNT(material_order)]; /* a value for each cell; NULL for a material not in use */
};

/* Land continues under the water beside it, or a sliver of grass would show at a beach. */
static bool cell_has(const struct plan *plan, int column, int row, enum material material) {
    enum material own = plan_material(plan, column, row);
    if (is_land(own) || !is_land(material))
        return own == material;
    int votes = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            enum material other = plan_material(plan, column + dx, row + dy);
            if (is_land(other))
                votes += (other == material ? 1 : -1) * (dx && dy ? 1 : 3);
        }
    return votes > 0;
}

/* A quadratic B-spline through three values, from half way before the middle one to half after. */
static float spline(const float values[3], float t) {
    float before = 0.5F * (1 - t) * (1 - t), after = 0.5F * t * t;
    return values[1] + before * (values[0] - values[1]) + after * (values[2] - values[1]);
}

/* The field at `t` of the way down `row`, in `column` and the two beside it. */
static void field_across(const struct plan *plan, const float *field, int column, int row, float t,
                         float across[3]) {
    for (int i = 0; i < 3; i++) {
        float down[3];
        for (int j = 0; j < 3; j++)
            down[j] = field[clamp_int(row + j - 1, 0, plan->rows - 1) * plan->columns +
                            clamp_int(column + i - 1, 0, plan->columns - 1)];
        across[i] = spline(down, t);
    }
}

static float *field_create(struct scope *scope, const struct plan *plan, enum material material) {
    int cells = plan->columns * plan->rows;
    bool used = false;
    for (int i = 0; i < cells && !used; i++)
        used = plan_material(plan, i % plan->columns, i / plan->columns) == material;
    if (!used)
        return NULL;
    float *signs = NEW(scope, float, cells), *field = NEW(scope, float, cells);
    for (int i = 0; i < cells; i++)
        signs[i] = cell_has(plan, i % plan->columns, i / plan->columns, material) ? 1 : -1;
    for (int i = 0; i < cells; i++) {
        const float own_weight = 0.5625F;
        float across[3];
        field_across(plan, signs, i % plan->columns, i / plan->columns, 0.5F, across);
        field[i] = signs[i] *
                   (1 + fmaxf(LEAST_AT_CENTRE - signs[i] * spline(across, 0.5F), 0) / own_weight);
    }
    return field;
}

static float ease(float from, float to, float t) {
    return from + (to - from) * t * t * (3 - 2 * t);
}

struct octave {
    int width, height; /* of a bump, in pixels */
    float strength;
};

/* Adds value noise to the pixels of `span`. */
static void add_noise(float *values, struct rect span, struct octave octave, uint32_t seed) {
    int row = span.y / octave.height, end = span.x + span.width;
    float down = (float)(span.y % octave.height) / (float)octave.height;
    float step = 1 / (float)octave.width, left = 0;
    for (int column = span.x / octave.width, x = span.x; x < end; column++) {
        float right = ease((float)(int32_t)random_at(seed, column, row),
                           (float)(int32_t)random_at(seed, column, row + 1), down) *
                      octave.strength / 0x1p31F;
        for (int stop = min_int(column * octave.width, end); x < stop; x++)
            values[x - span.x] += ease(right, left, (float)(column * octave.width - x) * step);
        left = right;
    }
}

static void add_patches(const struct plan *plan, struct rect span, struct texel *texels) {
    static const struct octave octaves[] = {{58, 37, 1}, {19, 13, 0.35F}, {2, 4, 0.11F}};
    float values[SPAN] = {0};
    for (uint32_t i = 0; i < COUNT(octaves); i++) {
        struct octave octave = {plan_length(plan, octaves[i].width),
                                plan_length(plan, octaves[i].height), octaves[i].strength};
        add_noise(values, span, octave, random_mix(plan->seed, i));
    }
    for (int i = 0; i < span.width; i++)
        texels[i] =
            (struct texel){MATERIAL_GRASS, (values[i] > -0.38F) + (values[i] > 0.33F), 0, 0};
}

/* Lays one material over the pixels of `span` where its field rises above `noise`. */
static void add_material(const struct plan *plan, const float *field, enum material material,
                         struct rect span, const float *noise, struct texel *texels) {
    /* The land is lifted by half a bank, so that banks straddle the lines between cells. */
    double v = (span.y + 0.5 + 5.0 / plan->shrink) / plan->cell;
    int row = floor_int(v);
    float step = (float)(1 / plan->cell), down = (float)(v - row), across[3];
    for (int x = 0, column = floor_int(span.x / plan->cell); x < span.width; column++) {
        int stop = min_int(ceil_int((column + 1) * plan->cell) - span.x, span.width);
        field_across(plan, field, column, row, down, across);
        if (across[0] < -LEAST_AT_CENTRE && across[1] < -LEAST_AT_CENTRE &&
            across[2] < -LEAST_AT_CENTRE)
            x = stop;
        for (; x < stop; x++) {
            float u = ((float)(span.x + x) + 0.5F) * step - (float)column,
                  value = spline(across, u);
            /* The noise dies away toward the cell's centre. */
            float noise_weight = 4 * ((u - 0.5F) * (u - 0.5F) + (down - 0.5F) * (down - 0.5F));
            if (value > noise[x] * (noise_weight < 1 ? noise_weight : 1))
                texels[x] = (struct texel){.material = (uint8_t)material};
            else if (material == MATERIAL_SAND)
                texels[x].sunk = (uint8_t)clamp_int((int)(8 + 8 * value / LEAST_AT_CENTRE), 0, 8);
        }
    }
}

static void add_materials(const struct shaping *shaping, struct rect span, struct texel *texels) {
    const struct plan *plan = shaping->plan;
    float noise[SPAN] = {0}, ragged[SPAN];
    int broad = floor_int(plan->cell * 1.2), fine = floor_int(plan->cell * 0.4);
    add_noise(noise, span, (struct octave){broad, broad, 0.34F}, random_mix(plan->seed, 10));
    add_noise(noise, span, (struct octave){fine, fine, 0.17F}, random_mix(plan->seed, 11));
    for (size_t i = 0; i < COUNT(material_order); i++) {
        if (!shaping->fields[i])
            continue;
        /* Grass creeps over sand in blades. */
        if (material_order[i] == MATERIAL_SAND) {
            memcpy(ragged, noise, sizeof noise);
            add_noise(ragged, span, (struct octave){3, 3, 0.11F}, random_mix(plan->seed, 12));
        }
        add_material(plan, shaping->fields[i], material_order[i], span,
                     material_order[i] == MATERIAL_SAND ? ragged : noise, texels);
    }
}

/* A cell's own material, but for the exposed corners of land, which are rounded off. */
static enum material side_material(const struct plan *plan, int x, int y) {
    int column = floor_int(x / plan->cell), row = floor_int(y / plan->cell);
    double u = x + 0.5 - (column + 0.5) * plan->cell, v = y + 0.5 - (row + 0.5) * plan->cell;
    double radius = plan->cell / 5, straight = plan->cell / 2 - radius;
    double dx = fabs(u) - straight, dy = fabs(v) - straight;
    enum material own = plan_material(plan, column, row);
    if (!is_land(own) || dx < 0 || dy < 0 || dx * dx + dy * dy < radius * radius)
        return own;
    enum material beside = plan_material(plan, column + (u < 0 ? -1 : 1), row);
    enum material beyond = plan_material(plan, column, row + (v < 0 ? -1 : 1));
    return beside == beyond && !is_land(beside) ? beside : own;
}

static void shape_row(void *context, int y) {
    const struct shaping *shaping = context;
    const struct plan *plan = shaping->plan;
    struct texel *texels = shaping->texels + (size_t)y * (size_t)plan->width;
    for (int x = 0; x < plan->width; x += SPAN) {
        struct rect span = {x, y, min_int(SPAN, plan->width - x), 1};
        add_patches(plan, span, texels + x);
        if (!plan->side_view)
            add_materials(shaping, span, texels + x);
    }
    for (int x = 0; plan->side_view && x < plan->width; x++)
        texels[x].material = (uint8_t)side_material(plan, x, y);
}

/* Adds a bank under each southern edge in one strip of columns. */
static void add_banks(void *context, int strip) {
    const struct shaping *shaping = context;
    const struct plan *plan = shaping->plan;
    int left = strip * SPAN, width = min_int(SPAN, plan->width - left);
    for (int y = 1; y < plan->height; y++) {
        struct texel *texels = shaping->texels + (size_t)y * (size_t)plan->width + left;
        for (int x = 0; x < width; x++) {
            struct texel above = texels[x - plan->width];
            if (above.drop * plan->shrink + above.sunk <
                bank_heights[above.material][texels[x].material]) {
                texels[x] = above;
                texels[x].drop++;
            }
        }
    }
}

/* The land in a row that has a fall is the face of a cliff, with straight sides. */
static void add_cliff(const struct shaping *shaping, int row) {
    const struct plan *plan = shaping->plan;
    for (int column = 0; column < plan->columns; column++) {
        const enum material material = plan_material(plan, column, row);
        const struct rect cell = rect_intersect(plan_cell(plan, column, row),
                                                (struct rect){0, 0, plan->width, plan->height});
        rect_each (x, y, cell) {
            struct texel *texel = shaping->texels + (size_t)y * (size_t)plan->width + x;
            const int drop = min_int(y ? texel[-plan->width].drop + 1 : 1, UINT8_MAX);
            *texel = (struct texel){(uint8_t)material, .drop = is_land(material) ? drop : 0};
        }
    }
}

struct terrain terrain_shape(struct scope *scope, const struct plan *plan) {
    size_t area = (size_t)plan->width * (size_t)plan->height;
    struct shaping shaping = {plan, .texels = scope_reserve(scope, area, sizeof(struct texel))};
    for (size_t i = 0; i < COUNT(material_order) && !plan->side_view; i++)
        shaping.fields[i] = field_create(scope, plan, material_order[i]);
    parallel_for(plan->height, shape_row, &shaping);
    if (!plan->side_view)
        parallel_for(divide_up(plan->width, SPAN), add_banks, &shaping);
    for (int row = 0; row < plan->rows && !plan->side_view; row++)
        if (strchr(plan->symbols[row], SYMBOL_FALL))
            add_cliff(&shaping, row);
    return (struct terrain){plan, shaping.texels};
}
