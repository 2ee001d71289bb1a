#include "api/still.h"

#include "api/scene/read.h"

#include <string.h>

enum {
    MOST_KEPT_BYTES = 128 << 20
};

bool still_is_keepable(const struct cursor *root) {
    struct cursor output = cursor_key(root, "output");
    return cursor_choice(&output, "format") == FORMAT_PNG &&
           cursor_number(&output, "max_bytes") == 0;
}

void still_keep(struct kept_still *kept, struct kept_still *still) {
    still->size = still->size ? still->size : scope_size(still->scope);
    if (still->size > MOST_KEPT_BYTES)
        return;
    scope_move(still->scope, NULL);
    *kept = *still;
}

bool still_take(struct scope *scope, struct kept_still *kept, struct kept_still *wanted,
                const struct catalog *catalog, const struct cursor *root) {
    struct kept_still last = *kept;
    if (!last.scope)
        return false;
    *kept = (struct kept_still){0};
    scope_move(last.scope, scope);
    bool fits = wanted->key && strcmp(last.key, wanted->key) == 0 &&
                last.upload_count == wanted->upload_count &&
                bundle_repeats(wanted->request.files, last.request.files, last.request.scene) &&
                scene_update_uniforms(last.scene, catalog, root);
    if (fits)
        *wanted = last;
    else
        scope_destroy(last.scope);
    return fits;
}

void still_forget(struct kept_still *kept) {
    scope_destroy(kept->scope);
    *kept = (struct kept_still){0};
}
