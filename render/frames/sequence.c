#include "render/frames/sequence.h"

#include "render/base/parallel.h"
#include "render/paint/blend.h"

#include <string.h>

size_t pieces_size(struct pieces pieces) {
    size_t size = 0;
    vector_each (piece, &pieces)
        size += piece->size;
    return size;
}

struct bytes pieces_join(struct scope *scope, struct pieces pieces) {
    size_t size = pieces_size(pieces);
    uint8_t *data = scope_reserve(scope, size, 1), *end = data;
    vector_each (piece, &pieces)
        if (piece->size)
            end = mempcpy(end, piece->data, piece->size);
    return (struct bytes){data, size};
}

void sequence_row(const struct sequence *sequence, const pixel *frame, struct rect area, int y,
                  pixel *row) {
    if (sequence->backdrop)
        memcpy(row, sequence->backdrop + (size_t)y * sequence->stride + area.x,
               area.width * sizeof *row);
    else
        fill_row(row, sequence->fill, (size_t)area.width);
    for (size_t i = sequence->row_starts[y]; i < sequence->row_starts[y + 1]; i++) {
        const struct span span = sequence->spans[i];
        if (frame)
            memcpy(row + span.x - area.x, frame + span.start, span.length * sizeof *row);
        else
            memset(row + span.x - area.x, 0, span.length * sizeof *row);
    }
}

WIDE_LOOPS void sequence_changes(const struct sequence *sequence, const pixel *frame,
                                 const pixel *before, struct rect area, int y, pixel *row) {
    memset(row, 0, area.width * sizeof *row);
    for (size_t i = sequence->row_starts[y]; i < sequence->row_starts[y + 1]; i++) {
        const struct span span = sequence->spans[i];
        const pixel *now = frame + span.start, *then = before + span.start;
        pixel *restrict target = row + span.x - area.x;
        for (int x = 0; x < span.length; x++)
            target[x] = now[x] == then[x] ? 0 : now[x];
    }
}

void sequence_output_row(const struct sequence *sequence, const pixel *frame, const pixel *before,
                         struct rect area, int y, pixel *row) {
    if (before)
        sequence_changes(sequence, frame, before, area, y, row);
    else
        sequence_row(sequence, frame, area, y, row);
    size_t zoom = (size_t)sequence->zoom;
    for (int x = area.width - 1; zoom > 1 && x >= 0; x--)
        fill_row(row + x * zoom, row[x], zoom);
}

/* With `before`, unchanged pixels are transparent. */
static void narrow(const pixel *restrict now, const pixel *restrict before, int count,
                   uint8_t *restrict numbers) {
    for (int x = 0; x < count; x++)
        numbers[x] = (uint8_t)now[x] & (before && (uint8_t)now[x] == (uint8_t)before[x] ? 0 : 255);
}

WIDE_LOOPS void sequence_number_row(const struct sequence *sequence, const pixel *frame,
                                    const pixel *before, struct rect area, int y, uint8_t *row) {
    if (before)
        memset(row, 0, (size_t)area.width);
    else
        narrow(sequence->backdrop + (size_t)y * sequence->stride + area.x, NULL, area.width, row);
    for (size_t i = sequence->row_starts[y]; i < sequence->row_starts[y + 1]; i++) {
        const struct span span = sequence->spans[i];
        narrow(frame + span.start, before ? before + span.start : NULL, span.length,
               row + span.x - area.x);
    }
    size_t zoom = (size_t)sequence->zoom;
    for (int x = area.width - 1; zoom > 1 && x >= 0; x--)
        memset(row + x * zoom, row[x], zoom);
}

struct rect sequence_area(const struct sequence *sequence, bool first) {
    if (first)
        return (struct rect){0, 0, sequence->width, sequence->height};
    return sequence->frame_size ? sequence->changing : (struct rect){0, 0, 1, 1};
}

int sequence_delay(const struct sequence *sequence, int frame, int ticks_a_second) {
    double ticks = ticks_a_second / sequence->fps;
    return (int)(lround((frame + 1) * ticks) - lround(frame * ticks));
}

void sequence_check_sides(struct scope *scope, const struct sequence *sequence, const char *format,
                          int most) {
    int width = sequence->width * sequence->zoom, height = sequence->height * sequence->zoom;
    if (width > most || height > most)
        fail_at(scope, ERROR_TOO_LARGE, (struct place){.pointer = "/output/format"},
                "This is %dx%d pixels, and a %s is at most %d a side. Set output.max_size or "
                "output.region, or use apng.",
                width, height, format, most);
}

WIDE_LOOPS bool pixels_are_opaque(const pixel *pixels, size_t count) {
    pixel common = PIXEL_BLACK;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        common &= pixels[i];
    return common == PIXEL_BLACK;
}

bool sequence_changes_are_opaque(const struct sequence *sequence, const pixel *frame,
                                 const pixel *before) {
    if (sequence->opaque)
        return true;
    pixel lacking = 0;
    for (size_t i = 0; i < sequence->frame_size; i++)
        lacking |= frame[i] == before[i] ? 0 : ~frame[i];
    return alpha_of(lacking) == 0;
}
