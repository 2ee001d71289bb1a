/* What a runtime needs to know of a level, as docs/export.md describes it. */
#pragma once

#include "api/export/shader.h"

const char *page_file(struct scope *scope, const struct page *page);
const char *image_file(struct scope *scope, size_t body, const struct uniform *uniform);

/* `shaders` has one for each body. Fails if the scene has more wakes than a shader's list holds. */
json_t *level_describe(struct scope *scope, const struct prepared_scene *prepared,
                       const struct pages *pages, const struct exported_shader *shaders);

/* As JSON, or as a chunk of Lua that returns the same. */
const char *level_write(struct scope *scope, json_t *level, bool is_lua);
