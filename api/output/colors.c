#include "api/output/colors.h"

#include <stdatomic.h>

enum {
    AXES = 3,
    CACHE_SIZE = 1 << 16
};

/* A colour in Ottosson's Oklab, where distance is close to how unlike two colours look. */
struct oklab {
    float axes[AXES];
};

static struct oklab to_oklab(pixel color) {
    static const float to_cones[AXES][AXES] = {{0.4122215F, 0.5363325F, 0.0514460F},
                                               {0.2119035F, 0.6806995F, 0.1073970F},
                                               {0.0883025F, 0.2817188F, 0.6299787F}};
    static const float to_axes[AXES][AXES] = {{0.2104543F, 0.7936178F, -0.0040720F},
                                              {1.9779985F, -2.4285922F, 0.4505937F},
                                              {0.0259040F, 0.7827718F, -0.8086758F}};
    float cones[AXES] = {0};
    for (int channel = 0; channel < AXES; channel++) {
        float light = powf((float)channel_of(color, channel) / 255, 2.2F);
        for (int i = 0; i < AXES; i++)
            cones[i] += to_cones[i][channel] * light;
    }
    struct oklab lab = {0};
    for (int cone = 0; cone < AXES; cone++)
        for (int i = 0; i < AXES; i++)
            lab.axes[i] += to_axes[i][cone] * cbrtf(cones[cone]);
    return lab;
}

static float distance_squared(struct oklab a, struct oklab b) {
    float sum = 0;
    for (int i = 0; i < AXES; i++)
        sum += (a.axes[i] - b.axes[i]) * (a.axes[i] - b.axes[i]);
    return sum;
}

void histogram_add(struct histogram *histogram, const pixel *pixels, size_t count, double weight) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && pixels[end] == pixels[start])
            end++;
        if (!alpha_of(pixels[start]))
            continue;
        struct scope *scope = histogram->indices.scope;
        pixel color = with_alpha(pixels[start], 255);
        size_t *place = table_get(&histogram->indices, color);
        if (!place) {
            place = scope_copy(scope, &histogram->entries.count, sizeof *place);
            table_set(&histogram->indices, color, place);
            vector_push(scope, &histogram->entries, {color, 0});
        }
        histogram->entries.items[*place].count += weight * (double)(end - start);
    }
}

struct member {
    pixel color;
    struct oklab lab;
    float weight;
};

/* A group of colours that becomes one palette entry. */
struct box {
    struct member *members;
    size_t count;
    struct oklab mean;
    int axis;      /* along which they are most spread */
    double spread; /* along that */
};

static struct box box_of(struct member *members, size_t count) {
    struct box box = {members, count};
    for (int axis = 0; axis < AXES; axis++) {
        double total = 0, sum = 0, squares = 0;
        for (const struct member *member = members; member < members + count; member++) {
            double value = member->lab.axes[axis];
            total += member->weight;
            sum += member->weight * value;
            squares += member->weight * value * value;
        }
        box.mean.axes[axis] = (float)(sum / total);
        if (count > 1 && squares - sum * sum / total > box.spread) {
            box.spread = squares - sum * sum / total;
            box.axis = axis;
        }
    }
    return box;
}

/* Cuts the box at its mean, and returns the far part. */
static struct box split(struct box *box) {
    size_t near = 0;
    for (size_t i = 0; i < box->count; i++)
        if (box->members[i].lab.axes[box->axis] <= box->mean.axes[box->axis]) {
            struct member member = box->members[i];
            box->members[i] = box->members[near];
            box->members[near++] = member;
        }
    near = near == 0 || near == box->count ? box->count / 2 : near;
    struct box far = box_of(box->members + near, box->count - near);
    *box = box_of(box->members, near);
    return far;
}

/* A common colour near the middle, so that an artist's own colours come through exactly. */
static pixel representative(const struct box *box) {
    const struct member *best = box->members;
    float least = INFINITY;
    for (const struct member *member = best; member < box->members + box->count; member++) {
        float cost = (distance_squared(member->lab, box->mean) + 1e-4F) / member->weight;
        if (cost < least) {
            least = cost;
            best = member;
        }
    }
    return best->color;
}

struct colors histogram_reduce(const struct histogram *histogram, size_t most) {
    struct scope *scope = histogram->indices.scope;
    size_t count = histogram->entries.count, used = count > 0;
    struct member *members = NEW(scope, struct member, count);
    for (size_t i = 0; i < count; i++) {
        /* The root lets rare colours, such as glints, keep a place. */
        struct color_count entry = histogram->entries.items[i];
        members[i] = (struct member){entry.color, to_oklab(entry.color), (float)sqrt(entry.count)};
    }
    most = most < count ? most : count;
    struct box *boxes = NEW(scope, struct box, most + 1);
    boxes[0] = box_of(members, most < count ? count : used);
    for (; used < most; used++) {
        struct box *widest = boxes;
        for (size_t i = 1; most < count && i < used; i++)
            widest = boxes[i].spread > widest->spread || widest->count < 2 ? &boxes[i] : widest;
        boxes[used] = most < count ? split(widest) : box_of(members + used, 1);
    }
    struct colors colors = {0};
    for (size_t i = 0; i < used; i++)
        vector_push(scope, &colors, representative(&boxes[i]));
    return colors;
}

struct recoloring {
    struct colors targets;
    struct oklab *lab;
    struct table fixed; /* from a colour to what it becomes */
    bool cut_out;
    _Atomic uint64_t cache[CACHE_SIZE]; /* an opaque colour, then its nearest; the latest wins */
};

void recoloring_fix(struct recoloring *recoloring, pixel from, pixel to) {
    table_set(&recoloring->fixed, from, scope_copy(recoloring->fixed.scope, &to, sizeof to));
}

struct recoloring *recoloring_create(struct scope *scope, struct colors targets, bool cut_out) {
    struct recoloring *recoloring = NEW(scope, struct recoloring, 1);
    recoloring->targets = targets;
    recoloring->lab = NEW(scope, struct oklab, targets.count);
    recoloring->fixed.scope = scope;
    recoloring->cut_out = cut_out;
    for (size_t i = 0; i < targets.count; i++) {
        recoloring->lab[i] = to_oklab(targets.items[i]);
        recoloring_fix(recoloring, targets.items[i], targets.items[i]);
    }
    return recoloring;
}

static pixel nearest(const struct recoloring *recoloring, pixel color) {
    const pixel *fixed = table_get(&recoloring->fixed, color);
    if (fixed)
        return *fixed;
    struct oklab lab = to_oklab(color);
    pixel best = PIXEL_BLACK;
    float least = INFINITY;
    for (size_t i = 0; i < recoloring->targets.count; i++) {
        float distance = distance_squared(lab, recoloring->lab[i]);
        if (distance < least) {
            least = distance;
            best = recoloring->targets.items[i];
        }
    }
    return best;
}

void recoloring_apply(struct recoloring *recoloring, pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pixel color = with_alpha(pixels[i], 255);
        _Atomic uint64_t *slot = &recoloring->cache[color * 0x9e3779b1U >> 16];
        uint64_t known = atomic_load_explicit(slot, memory_order_relaxed);
        if (known >> 32 != color) {
            known = (uint64_t)color << 32 | nearest(recoloring, color);
            atomic_store_explicit(slot, known, memory_order_relaxed);
        }
        int alpha = recoloring->cut_out ? alpha_of(pixels[i]) / 128 * 255 : alpha_of(pixels[i]);
        pixels[i] = alpha ? with_alpha((pixel)known, alpha) : 0;
    }
}
