#include "api/export/files.h"

#include "api/files/bytes.h"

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
