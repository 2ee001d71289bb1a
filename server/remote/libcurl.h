/* libcurl, loaded on first use: linking it and its thirty libraries would slow every start. */
#pragma once

#include "render/base/scope.h"

#include <curl/curl.h>

/* clang-format off */
#define LIBCURL_FUNCTIONS(X) \
    X(global_init) X(easy_init) X(easy_setopt) X(easy_perform) X(easy_getinfo) \
    X(easy_strerror) X(easy_cleanup) X(slist_append) X(slist_free_all) X(mime_init) \
    X(mime_addpart) X(mime_name) X(mime_data) X(mime_free)
/* clang-format on */

struct libcurl {
#define X(name) __typeof__(curl_##name) *(name);
    LIBCURL_FUNCTIONS(X)
#undef X
};

/* It stays loaded. Any thread may call this. */
const struct libcurl *libcurl_load(struct scope *scope);
