/* Each file is its path, a zero byte, its size and its bytes. An empty path ends them. */
#include "server/pool/snapshot.h"

#include "server/descriptor.h"

#include <string.h>

int snapshot_create(struct scope *scope, const struct bundle *files) {
    int snapshot = memory_file_create(scope, "tarn-plugins");
    for (size_t i = 0; files && i < bundle_count(files); i++) {
        const struct file *file = bundle_file(files, i);
        struct bytes pieces[] = {{(const uint8_t *)file->path, strlen(file->path) + 1},
                                 {(const uint8_t *)&file->bytes.size, sizeof file->bytes.size},
                                 file->bytes};
        memory_file_add(scope, snapshot, pieces, COUNT(pieces));
    }
    memory_file_add(scope, snapshot, &(struct bytes){(const uint8_t *)"", 1}, 1);
    return snapshot;
}

struct bundle *snapshot_read(struct scope *scope, int snapshot) {
    struct bundle *files = bundle_create(scope);
    descriptor_own(scope, snapshot, "receive the plugins");
    for (const uint8_t *at = memory_file_map(scope, snapshot).data; *at;) {
        const char *path = (const char *)at;
        size_t size = 0;
        at += strlen(path) + 1;
        memcpy(&size, at, sizeof size);
        at += sizeof size;
        bundle_add(files, path, (struct bytes){at, size});
        at += size;
    }
    return files;
}
