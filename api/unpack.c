#include "api/unpack.h"

#include "api/files/archive.h"
#include "api/files/bytes.h"
#include "render/base/limits.h"

#include <nettle/base64.h>

static struct bytes as_base64(struct scope *scope, struct bytes bytes) {
    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    char *text = scope_reserve(scope, size, 1);
    base64_encode_raw(text, bytes.size, bytes.data);
    return (struct bytes){(const uint8_t *)text, size};
}

/* In pieces, since jansson would copy all the content twice more. */
struct result unpack_upload(struct scope *scope, struct bytes archive) {
    if (!is_archive(archive))
        fail(scope, ERROR_BAD_UPLOAD,
             "The body is not a zip or tar archive. Send one as the whole body, as in curl "
             "--data-binary @maps.zip.");
    const struct bundle *files = request_from_upload(scope, NULL, archive).files;
    struct pieces pieces = {0};
    for (size_t i = 0; i < bundle_count(files); i++) {
        const struct file *file = bundle_file(files, i);
        const char *name = json_text(scope, json_name(scope, file->path, ERROR_BAD_UPLOAD), 0);
        const char *before = i ? "\",\n" : "{\"files\": {\n";
        vector_push(scope, &pieces, bytes_of(scope_format(scope, "%s  %s: \"", before, name)));
        vector_push(scope, &pieces, as_base64(scope, file->bytes));
    }
    vector_push(scope, &pieces, bytes_of("\"\n}}\n")); /* an empty archive has been refused */
    limit_check(scope, LIMIT_RESULT, (double)pieces_size(pieces), (struct place){0});
    return (struct result){"application/json", pieces};
}
