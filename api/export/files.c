#include "api/export/files.h"

#include "api/files/bytes.h"

#include <inttypes.h>
#include <isa-l/crc64.h>

const char *export_checksum(struct scope *scope, struct pieces content) {
    uint64_t sum = 0;
    vector_each (piece, &content)
        sum = crc64_ecma_refl(sum, piece->data, piece->size);
    return scope_format(scope, "%012" PRIx64, sum >> 16);
}

void export_add_text(struct scope *scope, struct export_files *files, const char *path,
                     const char *text) {
    struct pieces content = {0};
    vector_push(scope, &content, bytes_of(text));
    vector_push(scope, files, {path, content});
}

/* NULL if a palette would lose something. A plane may have data where its alpha is 0. */
static const struct image *index_image(struct scope *scope, const struct image *image,
                                       struct palette *palette) {
    struct image *copy = image_create(scope, image->width, image->height);
    size_t width = (size_t)image->width;
    for (int y = 0; y < image->height; y++) {
        pixel *row = memcpy(image_at(copy, 0, y), image_at(image, 0, y), width * sizeof *row);
        pixel hidden = 0;
        for (size_t x = 0; x < width; x++)
            hidden |= alpha_of(row[x]) ? 0 : row[x];
        if (hidden || palette_index(palette, row, width) < width)
            return NULL;
    }
    return copy;
}

struct pieces export_png(struct scope *scope, const struct image *image) {
    /* The encoder's buffers are as large as the image, so only the bytes are kept. */
    struct scope *scratch = scope_create();
    struct palette palette = {.count = 1};
    const struct image *indexed = index_image(scratch, image, &palette);
    const struct sequence like = {.zoom = 1, .small = true, .palette = indexed ? &palette : NULL};
    struct pieces content = {0};
    vector_push(scope, &content,
                pieces_join(scope, png_write(scratch, indexed ? indexed : image, &like)));
    scope_destroy(scratch);
    return content;
}
