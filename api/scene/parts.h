/* The readers of a scene's parts. Each is given JSON that has been checked. */
#pragma once

#include "api/scene/catalog.h"
#include "api/sketch/sketch.h"
#include "render/scene/scene.h"

/* Any form of map. Only a sketch has props. */
struct sketch tilemap_read(const struct cursor *tilemap, uint32_t seed);

void sprites_read(struct scene *scene, const struct cursor *sprites, const struct sketch *sketch);

void bodies_read(struct scene *scene, const struct catalog *catalog, const struct cursor *root);

size_t body_count(const struct cursor *water);
struct cursor body_at(const struct catalog *catalog, const struct cursor *water, size_t index);
/* An effect's parameters laid over the style's, with no value if it is off. Points to `holder`. */
struct cursor body_setting(const struct catalog *catalog, const struct cursor *root,
                           const struct cursor *body, const struct effect *effect,
                           struct cursor *holder);

struct value value_read(const struct parameter *parameter, const struct cursor *json);
const struct flow *flow_read(const struct cursor *json);

struct selectors where_read(const struct cursor *where);
/* The selectors as a scene would have them. The scope owns the result. */
json_t *where_write(struct scope *scope, const struct selectors *selectors);

struct colors palette_read(const struct cursor *path);
