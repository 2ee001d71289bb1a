/* Regular expressions in the syntax of PCRE, which is Tiled's. */
#pragma once

#include "render/base/scope.h"

struct regex;

/* NULL if it is not valid, and then `problem` says why. */
struct regex *regex_compile(struct scope *scope, const char *pattern, const char **problem);
int regex_group_count(const struct regex *regex);

/* Anywhere in `text`. A search that takes too many steps finds nothing. */
bool regex_match(struct regex *regex, const char *text);
/* The whole number that a group of the last match holds, or else 0. Groups count from 1. */
double regex_number(const struct regex *regex, int group);
