#include "api/files/disk.h"

#include "api/files/path.h"
#include "render/base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const char *disk_read(struct scope *scope, const char *path, struct place asker,
                      struct bytes *bytes) {
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "It is a folder" : "It is not a plain file";
    limit_check(scope, LIMIT_BODY, (double)status.st_size, asker);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return strerror(errno);
    uint8_t *data = scope_reserve(scope, (size_t)status.st_size, 1);
    *bytes = (struct bytes){data, fread(data, 1, (size_t)status.st_size, stream)};
    const char *cause = ferror(stream) ? strerror(errno) : NULL;
    fclose(stream);
    return cause;
}

bool disk_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

struct names disk_neighbours(struct scope *scope, const char *path) {
    struct names paths = {0};
    DIR *folder = opendir(scope_format(scope, "%.*s.", (int)(path_name(path) - path), path));
    if (!folder)
        return paths;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            vector_push(scope, &paths, path_resolve(scope, path, entry->d_name));
    closedir(folder);
    return paths;
}
