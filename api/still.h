/*
 * The last still, kept with all that was prepared for it. While a slider moves, the next request
 * differs only in a uniform, and needs nothing but shading and encoding.
 */
#pragma once

#include "api/output/encode.h"
#include "api/scene/catalog.h"
#include "api/scene/request.h"

/* All zeros holds none. */
struct kept_still {
    struct scope *scope; /* owns the rest */
    struct request request;
    size_t upload_count; /* the files that came with the request */
    const char *key;
    const struct scene *scene;
    struct render_setup *setup;
    size_t size; /* in bytes; 0 until it is first kept */
};

/* Whether the checked scene is one still, made in one attempt. */
bool still_is_keepable(const struct cursor *root);

/* Takes `still->scope` from its parent, unless it holds too much. */
void still_keep(struct kept_still *kept, struct kept_still *still);

/*
 * Moves the kept still to `wanted` and gives it the uniforms of `root`, if it has the same files
 * and reuse key. It then ends with `scope`, unless it is kept again. Either way, `kept` is left
 * empty.
 */
bool still_take(struct scope *scope, struct kept_still *kept, struct kept_still *wanted,
                const struct catalog *catalog, const struct cursor *root);

void still_forget(struct kept_still *kept);
