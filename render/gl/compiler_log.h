/*
 * Finds the file and line that a compiler complains of. Mesa forgets the number of the file in
 * most errors, so compilers get a source with no #line marks, and the marks are applied here.
 */
#pragma once

#include "render/base/scope.h"

struct complaint {
    size_t file; /* as #line numbers it; 0 when the log names no place */
    int line;
    const char *words;
};

/* Every line stays where it is. */
const char *without_line_marks(struct scope *scope, const char *source);

/* The first error in the log, with all that the compiler says about it. `source` has its marks. */
struct complaint complaint_read(struct scope *scope, const char *source, const char *log);
