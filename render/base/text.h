/* Building strings, and the wording that many error messages share. */
#pragma once

#include "render/base/scope.h"

/* A growing string. `{scope}` is empty. */
struct text {
    struct scope *scope;
    char *data;
    size_t size, capacity;
};

PRINTF_LIKE(2) void text_add(struct text *text, const char *format, ...);
/* They may hold zeros. */
void text_add_bytes(struct text *text, const void *data, size_t size);
const char *text_string(const struct text *text);

/* A copy with `mark` for each byte that is not UTF-8. */
const char *text_as_utf8(struct scope *scope, const char *text, char mark);

struct blank {
    const char *name, *value;
};

/* The template, with each {{name}} replaced. Values are not searched. A NULL name ends the list. */
const char *template_fill(struct scope *scope, const char *template, const struct blank *blanks);

VECTOR_TYPE(names, const char *);

bool names_have(const struct names *names, const char *name);
/* Appends `name` unless it is there already. */
void names_add(struct scope *scope, struct names *names, const char *name);
void names_sort(struct names *names);
/* `"a", "b", "c"`, cut short with a count when long; `none` when empty. */
const char *names_join(struct scope *scope, const struct names *names);
/* The name that `typed` is probably a typo of, or NULL. */
const char *names_nearest(const struct names *names, const char *typed);
/* ` Did you mean "NAME"?` for that name, or nothing. `typed` may be NULL. */
const char *names_suggest(struct scope *scope, const struct names *names, const char *typed);
