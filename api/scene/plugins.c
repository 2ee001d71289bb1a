#include "api/scene/plugins.h"

#include "api/files/disk.h"
#include "render/base/limits.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct bundle *plugins_read(struct scope *scope, const char *folder) {
    const char *inside = scope_format(scope, "%s/.", folder);
    if (access(inside, R_OK) != 0)
        fail_at(scope, ERROR_BAD_EFFECT, (struct place){.file = folder},
                "The folder of effects cannot be read: %s. Correct the path.", strerror(errno));
    struct bundle *plugins = bundle_create_on_disk(scope);
    struct names paths = disk_neighbours(scope, inside);
    names_sort(&paths);
    struct scope *relaxed = limits_relax(scope);
    vector_each (path, &paths)
        if (is_plugin(*path))
            bundle_open(plugins, *path, (struct place){0});
    scope_destroy(relaxed);
    return plugins;
}

bool is_plugin(const char *path) {
    return path_has_extension(path, ".glsl") || path_has_extension(path, ".json");
}
