/* Makes a program's source fit for people to read. */
#pragma once

#include "render/base/table.h"

struct tidied {
    const char *text;
    struct table names; /* that it or its user reads, by glsl_name */
};

/*
 * Settles the conditions that `defines`, from source_defines, decide. Drops line marks, and the
 * declarations that the text around the source, `user`, does not need.
 */
struct tidied source_tidy(struct scope *scope, const char *source, const char *defines,
                          const char *user);
