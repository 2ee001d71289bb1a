#include "server/http/problem.h"

#include <jansson.h>

unsigned problem_status(enum error_code code) {
    static const unsigned by_blame[] = {
        [BLAME_SYNTAX] = 400, [BLAME_INPUT] = 422, [BLAME_SIZE] = 413, [BLAME_TARN] = 500};
    switch (code) {
    case ERROR_UNAUTHORIZED:
        return MHD_HTTP_UNAUTHORIZED;
    case ERROR_FORBIDDEN:
        return MHD_HTTP_FORBIDDEN;
    case ERROR_NO_ROUTE:
        return MHD_HTTP_NOT_FOUND;
    case ERROR_WRONG_METHOD:
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    case ERROR_BAD_ENCODING:
        return MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
    case ERROR_QUEUE_FULL:
    case ERROR_NOT_READY:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    case ERROR_TIMEOUT:
        return MHD_HTTP_GATEWAY_TIMEOUT;
    default:
        return by_blame[error_blame(code)];
    }
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

static json_t *describe(const struct error *error) {
    return json_pack(
        "{s:s+, s:s, s:i, s:s, s:s, s:s*, s:s*, s:o*, s:s*}", "type",
        "urn:tarn:problem:", error_name(error->code), "title", error_title(error->code), "status",
        (int)problem_status(error->code), "code", error_name(error->code), "detail", error->detail,
        "pointer", unless_empty(error->pointer), "file", unless_empty(error->file), "line",
        error->line ? json_integer(error->line) : NULL, "missing", unless_empty(error->missing));
}

struct MHD_Response *problem_response(struct exchange *exchange) {
    unsigned status = problem_status(exchange->error.code);
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        exchange_add_header(exchange, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, "application/problem+json");

    json_t *document = describe(&exchange->error);
    json_object_set_new(document, "request_id", json_string(exchange->id));
    size_t size = json_dumpb(document, NULL, 0, JSON_INDENT(2));
    char *text = NEW(exchange->scope, char, size + 1);
    json_dumpb(document, text, size, JSON_INDENT(2));
    json_decref(document);
    text[size] = '\n';
    return MHD_create_response_from_buffer(size + 1, text, MHD_RESPMEM_MUST_COPY);
}
