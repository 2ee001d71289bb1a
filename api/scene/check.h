#pragma once

#include "api/scene/cursor.h"

/* Fails at the first thing in the value that its declaration does not allow. */
void cursor_check(const struct cursor *cursor);

/* What a declaration allows, in words, such as "a number from 0 to 1". */
const char *declared_in_words(struct scope *scope, const json_t *types, const json_t *declaration);
