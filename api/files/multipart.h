/* multipart/form-data (RFC 7578), read in place. */
#pragma once

#include "render/base/scope.h"

struct part {
    const char *name;     /* or NULL */
    const char *filename; /* or NULL */
    struct bytes bytes;   /* points into the body */
};

VECTOR_TYPE(parts, struct part);

bool is_multipart(const char *content_type);

struct parts multipart_read(struct scope *scope, const char *content_type, struct bytes body);
