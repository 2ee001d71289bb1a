/* Water that a selector takes away from those before it. */
#include "render/find/select.h"

#include <string.h>

VECTOR_TYPE(reaches, uint8_t *);

/* Gives a reach to each stamp from `first` on, and lists each reach once. */
static struct reaches body_reaches(struct selection *selection, struct scope *scratch,
                                   size_t first) {
    size_t area = rect_area(map_rect(selection->map));
    struct reaches reaches = {0};
    struct table seen = {.scope = scratch};
    uint8_t *everywhere = NULL;
    for (size_t i = first; i < selection->water_stamps.count; i++) {
        struct stamp *stamp = &selection->water_stamps.items[i].stamp;
        if (!stamp->reach && !everywhere)
            everywhere = memset(scope_reserve(selection->scope, area, 1), 1, area);
        stamp->reach = stamp->reach ? stamp->reach : everywhere;
        if (!table_get(&seen, (uintptr_t)stamp->reach)) {
            table_set(&seen, (uintptr_t)stamp->reach, &seen);
            vector_push(scratch, &reaches, (uint8_t *)stamp->reach);
        }
    }
    return reaches;
}

void selection_subtract(struct selection *selection, size_t first, size_t first_unwanted) {
    size_t area = rect_area(map_rect(selection->map)), end = selection->water_stamps.count;
    selection_charge(selection, (double)area);
    struct scope *scratch = scope_create_child(selection->scope);
    const uint8_t *unwanted = selection_paint(selection, scratch, first_unwanted, end);
    const uint8_t *present = selection_paint(selection, scratch, first, first_unwanted);
    selection->water_stamps.count = first_unwanted;
    struct reaches reaches = body_reaches(selection, scratch, first);
    selection_charge(selection, (double)area * (double)reaches.count);
    /* A sea that runs on under an island does not take the island's pond with it. */
    vector_each (reach, &reaches)
        for (size_t i = 0; i < area; i++)
            if (is_open_water(unwanted[i]) ||
                (unwanted[i] & BODY_NUMBER && !is_open_water(present[i])))
                (*reach)[i] = 0;
    scope_destroy(scratch);
}
