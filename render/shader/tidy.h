/* Makes a program's source fit for people to read, and for a narrower language to compile. */
#pragma once

#include "render/base/table.h"

struct tidy_options {
    const char *defines;  /* as source_defines gives them */
    const char *user;     /* the text around the source, which decides what is needed */
    const char *built_in; /* names that the language keeps, with spaces between; they gain a `_` */
    bool strict_constructors; /* as in Godot: one type of scalar for a vector, and columns for a
                                 matrix */
};

struct tidied {
    const char *text;
    struct table names; /* that it or its user reads, by glsl_name */
};

/* Settles the conditions that the defines decide, and drops line marks and unused declarations. */
struct tidied source_tidy(struct scope *scope, const char *source,
                          const struct tidy_options *options);
