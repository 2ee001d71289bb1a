#include "server/pool/order.h"

#include "api/files/archive.h"
#include "render/base/text.h"
#include "server/descriptor.h"
#include "server/remote/manifest.h"

#include <string.h>

struct order order_create(struct scope *scope, const char *content_type,
                          const struct override *overrides, size_t count) {
    struct text head = {.scope = scope};
    text_add(&head, "%s%c", content_type ? content_type : "", 0);
    for (size_t i = 0; i < count; i++)
        text_add(&head, "%s%c%s%c", overrides[i].path, 0, overrides[i].value, 0);
    int file = memory_file_create(scope, "tarn-order");
    memory_file_add(scope, file, &(struct bytes){(const uint8_t *)head.data, head.size}, 1);
    return (struct order){.file = file, .body_offset = head.size};
}

static const char *after(const char *string) {
    return string + strlen(string) + 1;
}

static struct request read_body(struct scope *scope, const char *content_type, struct bytes body) {
    struct parts parts = {0};
    if (is_multipart(content_type))
        parts = multipart_read(scope, content_type, body);
    return has_manifest(&parts) ? manifest_read(scope, &parts)
                                : request_from_upload(scope, content_type, body);
}

struct upload order_open(struct scope *scope, const struct order *order) {
    struct bytes whole = memory_file_map(scope, order->file);
    struct bytes body = {whole.data + order->body_offset, whole.size - order->body_offset};
    const char *content_type = (const char *)whole.data;
    struct upload upload = {*content_type ? content_type : NULL, .body = body};
    for (const char *path = after(content_type); path < (const char *)body.data;
         path = after(after(path)))
        vector_push(scope, &upload.parameters, {path, after(path)});
    if (order->is_compressed && body.size)
        upload.body = decompress_body(scope, body);
    return upload;
}

struct request order_read(struct scope *scope, const struct order *order) {
    struct upload upload = order_open(scope, order);
    struct request request = read_body(scope, upload.content_type, upload.body);
    vector_each (override, &upload.parameters) /* after those of a manifest */
        vector_push(scope, &request.overrides, *override);
    return request;
}
