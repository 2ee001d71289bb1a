/* The JSON that opens an effect's file: its stages, its fields and its parameters. */
#pragma once

#include "api/scene/cursor.h"
#include "render/scene/effect.h"

/* Lets a parameter have any of the named `types`. */
void header_allow_types(json_t *header_types, json_t *types);

/* The JSON alone, or nothing. It starts on the file's first line. */
struct bytes header_text(struct bytes file);

/* Checks the file, all but its GLSL, and fills in `effect`, which has its name. */
json_t *header_read(const struct document *headers, json_t *types, const struct file *file,
                    struct effect *effect);
