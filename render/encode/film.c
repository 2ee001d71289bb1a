#include "render/encode/film.h"

#include "render/paint/blend.h"

#include <string.h>

size_t pieces_size(struct pieces pieces) {
    size_t size = 0;
    vector_each (piece, &pieces)
        size += piece->size;
    return size;
}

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

void film_output_row(const struct film *film, const pixel *frame, const pixel *before,
                     struct rect area, int y, pixel *row) {
    if (before)
        film_changes(film, frame, before, area, y, row);
    else
        film_row(film, frame, area, y, row);
    size_t zoom = (size_t)film->zoom;
    for (int x = area.width - 1; zoom > 1 && x >= 0; x--)
        fill_row(row + x * zoom, row[x], zoom);
}

struct rect film_area(const struct film *film, bool first) {
    if (first)
        return (struct rect){0, 0, film->width, film->height};
    return film->frame_size ? film->changing : (struct rect){0, 0, 1, 1};
}

int film_delay(const struct film *film, int frame, int ticks_a_second) {
    double ticks = ticks_a_second / film->fps;
    return (int)(lround((frame + 1) * ticks) - lround(frame * ticks));
}

void film_check_sides(struct scope *scope, const struct film *film, const char *format, int most) {
    int width = film->width * film->zoom, height = film->height * film->zoom;
    if (width > most || height > most)
        fail_at(scope, ERROR_TOO_LARGE, (struct place){.pointer = "/output/format"},
                "This is %dx%d pixels, and a %s is at most %d a side. Set output.max_size or "
                "output.region, or use apng.",
                width, height, format, most);
}

bool film_changes_are_opaque(const struct film *film, const pixel *frame, const pixel *before) {
    pixel lacking = 0;
    for (size_t i = 0; i < film->frame_size; i++)
        lacking |= frame[i] == before[i] ? 0 : ~frame[i];
    return alpha_of(lacking) == 0;
}
