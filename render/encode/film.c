#include "render/encode/film.h"

#include "render/paint/blend.h"

#include <string.h>

void film_row(const struct film *film, const pixel *frame, struct rect area, int y, pixel *row) {
    if (film->backdrop)
        memcpy(row, film->backdrop + (size_t)y * film->stride + area.x, area.width * sizeof *row);
    else
        fill_row(row, film->fill, (size_t)area.width);
    for (size_t i = film->row_starts[y]; i < film->row_starts[y + 1]; i++) {
        const struct span span = film->spans[i];
        if (frame)
            memcpy(row + span.x - area.x, frame + span.start, span.length * sizeof *row);
        else
            memset(row + span.x - area.x, 0, span.length * sizeof *row);
    }
}

void film_changes(const struct film *film, const pixel *frame, const pixel *before,
                  struct rect area, int y, pixel *row) {
    memset(row, 0, area.width * sizeof *row);
    for (size_t i = film->row_starts[y]; i < film->row_starts[y + 1]; i++) {
        const struct span span = film->spans[i];
        const pixel *now = frame + span.start, *then = before + span.start;
        pixel *restrict target = row + span.x - area.x;
        for (int x = 0; x < span.length; x++)
            target[x] = now[x] == then[x] ? 0 : now[x];
    }
}

void film_zoom_row(const struct film *film, pixel *row, int count) {
    size_t zoom = (size_t)film->zoom;
    for (int x = count - 1; zoom > 1 && x >= 0; x--)
        fill_row(row + x * zoom, row[x], zoom);
}

bool film_changes_are_opaque(const struct film *film, const pixel *frame, const pixel *before) {
    pixel lacking = 0;
    for (size_t i = 0; i < film->frame_size; i++)
        lacking |= frame[i] == before[i] ? 0 : ~frame[i];
    return alpha_of(lacking) == 0;
}
