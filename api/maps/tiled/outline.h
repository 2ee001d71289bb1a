/*
 * Tiled's JSON, parsed without its bulk. Lists of tiles stay in the file's text, which is read as
 * CSV many times faster than it would be as JSON values.
 */
#pragma once

#include "api/files/json.h"

/* A key that every object gains, unless it is empty: the line on which it starts. */
#define OUTLINE_LINE "#line"

/* NULL if the file is not valid JSON. The last of repeated keys wins, as in Tiled. */
json_t *outline_parse(struct scope *scope, struct bytes text);

/* The list of numbers in `text` that `data` stands for, or NULL if it stands for none. */
const char *outline_list(struct scope *scope, struct bytes text, const json_t *data);
