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

void export_add_image(struct scope *scope, struct export_files *files, const char *path,
                      const struct image *image) {
    /* The encoder's buffers are as large as the image, so only the bytes are kept. */
    struct scope *scratch = scope_create_child(scope);
    struct pieces png = png_write(scratch, image, &(struct sequence){.zoom = 1, .small = true}),
                  content = {0};
    vector_each (piece, &png)
        vector_push(scope, &content, {scope_copy(scope, piece->data, piece->size), piece->size});
    scope_destroy(scratch);
    vector_push(scope, files, {path, content});
}
