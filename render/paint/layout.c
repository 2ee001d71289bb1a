#include "render/paint/layout.h"

struct layout layout_create(struct scope *scope, const struct stamps *stamps,
                            const struct projection *projection, struct rect area) {
    struct rect *bounds = scope_reserve(scope, stamps->count, sizeof *bounds);
    for (size_t i = 0; i < stamps->count; i++)
        bounds[i] = stamp_bounds(&stamps->items[i], projection);
    return (struct layout){stamps->items, *projection, bounds,
                           bins_create(scope, bounds, stamps->count, area, BIN_SIZE)};
}
