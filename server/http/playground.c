#include "server/http/playground.h"

#include "render/base/embedded.h"

#include <stdio.h>
#include <string.h>

static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

static const struct {
    const char *extension, *media_type;
} kinds[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const struct embedded_file *file_at(const char *path) {
    char source[256];
    snprintf(source, sizeof source, "server%s",
             strcmp(path, "/") ? path : "/playground/index.html");
    return embedded_find(source);
}

bool playground_has(const char *path) {
    return file_at(path) != NULL;
}

static struct MHD_Response *answer(struct exchange *exchange) {
    const struct embedded_file *file = file_at(exchange->path);
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (strcmp(strrchr(file->path, '.'), kinds[i].extension) == 0)
            exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, kinds[i].media_type);
    exchange_add_header(exchange, "Content-Security-Policy", policy);
    /* After an upgrade, an old module must not meet a new one. */
    exchange_add_header(exchange, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache");
    return MHD_create_response_from_buffer(file->size, (void *)file->data, MHD_RESPMEM_PERSISTENT);
}

/* Open, since the page is what asks for the token. */
const struct route playground_route = {
    {"GET", "/", "playground", "Serves the playground.", "text/html", .is_open = true},
    .answer = answer,
    .is_polled = true,
};
