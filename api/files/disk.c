#include "api/files/disk.h"

#include "api/files/path.h"
#include "render/base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    READING = O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK /* a pipe must not make it wait */
};

static void close_file(void *file) {
    close(*(int *)file);
}

static const char *why_not_plain(const struct stat *status) {
    if (S_ISREG(status->st_mode))
        return NULL;
    return S_ISDIR(status->st_mode) ? "It is a folder" : "It is not a plain file";
}

/* Closes `file`, which is -1 if it could not be opened. */
static const char *read_whole(struct scope *scope, int file, struct place asker,
                              struct bytes *bytes) {
    if (file < 0)
        return strerror(errno);
    struct scope *opened = scope_create_child(scope);
    scope_defer(opened, close_file, scope_copy(opened, &file, sizeof file));
    struct stat status;
    const char *cause = fstat(file, &status) != 0 ? strerror(errno) : why_not_plain(&status);
    if (!cause) {
        limit_check(scope, LIMIT_BODY, (double)status.st_size, asker);
        size_t size = (size_t)status.st_size, done = 0;
        uint8_t *data = scope_reserve(scope, size, 1);
        ssize_t count = 0;
        while (done < size &&
               (count = TEMP_FAILURE_RETRY(read(file, data + done, size - done))) > 0)
            done += (size_t)count;
        *bytes = (struct bytes){data, done};
        cause = count < 0 ? strerror(errno) : NULL;
    }
    scope_destroy(opened);
    return cause;
}

const char *disk_read(struct scope *scope, const char *path, struct place asker,
                      struct bytes *bytes) {
    return read_whole(scope, open(path, READING), asker, bytes);
}

/* The kernel does the confining, so no link that changes meanwhile can lead out. */
static int open_beneath(const char *folder, const char *path) {
    int root = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return -1;
    struct open_how how = {.flags = READING, .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS};
    int file = (int)syscall(SYS_openat2, root, path, &how, sizeof how), reason = errno;
    close(root);
    errno = reason;
    return file;
}

bool disk_read_beneath(struct scope *scope, const char *folder, const char *path,
                       struct place asker, struct bytes *bytes) {
    return !read_whole(scope, open_beneath(folder, path), asker, bytes);
}

const char *disk_check_folder(const char *folder) {
    int file = open_beneath(folder, ".");
    if (file < 0)
        return errno == ENOSYS ? "This system lacks openat2, which came with Linux 5.6"
                               : strerror(errno);
    close(file);
    return NULL;
}

const char *disk_working_folder(struct scope *scope) {
    char path[PATH_MAX];
    if (!getcwd(path, sizeof path))
        fail(scope, ERROR_MISSING_FILE, "Cannot find the working folder: %s.", strerror(errno));
    return scope_format(scope, "%s%s", path, path[1] ? "/" : "");
}

bool disk_has(const char *path) {
    return access(path, F_OK) == 0;
}

bool disk_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool disk_starts_like_data(const char *path) {
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    int first = 0;
    for (int i = 0; i < BUFSIZ && first != EOF && strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", first); i++)
        first = getc(stream);
    fclose(stream);
    return first == '{' || first == '<';
}

static void close_walk(void *walk) {
    fts_close(walk);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

FTS *disk_walk(struct scope *scope, const char *root) {
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         by_name);
    if (!walk)
        fail(scope, ERROR_MISSING_FILE, "Cannot list \"%s\": %s.", root, strerror(errno));
    scope_defer(scope, close_walk, walk);
    return walk;
}

FTSENT *disk_walk_next(FTS *walk) {
    for (FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_DP)
            return entry;
    return NULL;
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
