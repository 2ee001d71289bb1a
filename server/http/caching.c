#include "server/http/caching.h"

#include "api/files/bytes.h"
#include "server/descriptor.h"
#include "server/http/assets.h"

#include <fcntl.h>
#include <nettle/base16.h>

struct digest service_digest(struct scope *scope, int plugins) {
    struct scope *scratch = scope_create_child(scope);
    int program =
        descriptor_own(scratch, open("/proc/self/exe", O_RDONLY | O_CLOEXEC), "read this program");
    struct digest digest = digest_with((struct digest){0}, memory_file_map(scratch, program));
    digest = digest_with(digest, memory_file_map(scratch, plugins));
    scope_destroy(scratch);
    return digest;
}

static bool key_holds(void *context) {
    const struct exchange *exchange = context;
    if (!exchange->backend.assets)
        return true;
    struct digest now = assets_digest(exchange->backend.assets);
    return digests_equal(now, exchange->assets_at_start);
}

void caching_begin(struct exchange *exchange, const struct overrides *overrides) {
    struct digest context =
        digest_with(exchange->backend.digest, bytes_of(exchange->route->operation.path));
    if (exchange->backend.assets) {
        struct digest assets = exchange->assets_at_start = assets_digest(exchange->backend.assets);
        context = digest_with(context, (struct bytes){assets.bytes, sizeof assets.bytes});
    }
    context = digest_with(context, bytes_of(exchange->ticket.job.order.is_compressed ? "1" : "0"));
    vector_each (override, overrides)
        context =
            digest_with(digest_with(context, bytes_of(override->path)), bytes_of(override->value));
    exchange->ticket.key_holds = key_holds;
    exchange->fingerprint = fingerprint_create(
        exchange->scope, context, exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE));
}

struct search {
    const char *header, *text;
    bool found;
};

static enum MHD_Result search_line(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    struct search *search = context;
    search->found |=
        strcasecmp(name, search->header) == 0 && value && strcasestr(value, search->text);
    return MHD_YES;
}

/* A header that is a list may come in several lines. */
static bool header_holds(const struct exchange *exchange, const char *header, const char *text) {
    struct search search = {header, text};
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, search_line, &search);
    return search.found;
}

bool caching_is_declined(const struct exchange *exchange) {
    /* fetch() adds no-cache to every conditional request. */
    return header_holds(exchange, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store") ||
           (header_holds(exchange, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache") &&
            !exchange_header(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH));
}

const char *caching_tag(const struct exchange *exchange, const char *renderer) {
    struct digest digest = digest_with(exchange->ticket.key, bytes_of(renderer));
    char digits[BASE16_ENCODE_LENGTH(sizeof digest.bytes) + 1] = {0};
    base16_encode_update(digits, sizeof digest.bytes, digest.bytes);
    return scope_format(exchange->scope, "\"%s\"", digits);
}

bool caching_is_held(const struct exchange *exchange, const char *tag, bool exists) {
    const char *held = exchange_header(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH);
    return (exists && held && strcmp(held, "*") == 0) ||
           header_holds(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH, tag);
}
