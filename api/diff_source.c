#include "api/diff_source.h"

#include "api/files/archive.h"
#include "api/scene/classify.h"
#include "api/scene/read.h"

#include <string.h>

bool is_source(struct scope *scope, const struct file *file) {
    enum file_kind kind = is_archive(file->bytes) ? FILE_OTHER : file_classify(scope, file);
    return kind != FILE_OTHER && kind != FILE_IMAGE;
}

struct side side_from_source(struct scope *scope, struct engine *engine, const char *name,
                             struct request request) {
    struct scope *scratch = scope_create_child(scope);
    const char *format = "";
    json_unpack((json_t *)scene_gather(scratch, &request), "{s{ss}}", "output", "format", &format);
    if (strcmp(format, "png") != 0)
        request.overrides = overrides_with(scratch, request.overrides, "output.format", "apng");
    request.overrides =
        overrides_with(scratch, request.overrides, "output.max_bytes", "1000000000000");

    struct pieces pieces = engine_render(scratch, engine, &request).pieces;
    uint8_t *joined = scope_reserve(scope, 1, pieces_size(pieces)), *end = joined;
    vector_each (piece, &pieces)
        end = mempcpy(end, piece->data, piece->size);
    scope_destroy(scratch);
    return side_from_file(scope, (struct file){name, {joined, (size_t)(end - joined)}});
}
