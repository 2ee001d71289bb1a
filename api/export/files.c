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
    vector_push(scope, files,
                {path, png_write(scope, image, &(struct sequence){.zoom = 1, .small = true})});
}
