#pragma once

#include "render/frames/sequence.h"

struct zip_entry {
    const char *name; /* UTF-8 */
    struct pieces content;
};

/* Stored, with no dates, so that the bytes follow from the entries. It shares their pieces. */
struct pieces zip_write(struct scope *scope, const struct zip_entry *entries, size_t count);
