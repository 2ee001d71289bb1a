/*
 * The folder is scanned again as soon as inotify reports a change. It misses some, such as those
 * made through another machine's mount, so a scan also expires.
 */
#include "server/http/assets.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "render/base/log.h"
#include "server/descriptor.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHANGES =
        IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF,
    PLAIN_FILES_WATCHED = 4096, /* a user has only so many watches */
    LEAST_SECONDS = 1,          /* that a scan lasts */
    SLOW_FACTOR = 20            /* a slow one lasts this many times as long as it took */
};

struct assets {
    char *folder;
    int events; /* -1 if the system has no inotify to spare */
    struct digest root, last_scan, digest;
    double expires_at;
};

/* Any other usable link leads to something that is scanned anyway. */
static bool leads_to_hidden(const struct assets *assets, const char *link) {
    char root[PATH_MAX], target[PATH_MAX];
    if (!realpath(assets->folder, root) || !realpath(link, target))
        return false;
    size_t length = strlen(root);
    return strncmp(target, root, length) == 0 && target[length] == '/' &&
           strstr(target + length, "/.");
}

/* What may not be read needs no watch: its parent reports a change of its rights. */
static bool watch(const struct assets *assets, const char *path) {
    return inotify_add_watch(assets->events, path, CHANGES) >= 0 || errno == EACCES;
}

static struct digest scan(struct assets *assets) {
    double start = seconds_now();
    struct digest digest = {0};
    struct scope *scratch = scope_create();
    FTS *walk = disk_walk(scratch, assets->folder);
    bool is_watched = true;
    size_t files = 0;
    for (FTSENT *entry; (entry = disk_walk_next(walk));) {
        bool follows = entry->fts_info == FTS_SL && leads_to_hidden(assets, entry->fts_path);
        if (follows)
            fts_set(walk, entry, FTS_FOLLOW);
        /* A write through a hard link elsewhere is reported to the file, and not to this folder. */
        bool may_be_linked = entry->fts_info == FTS_F &&
                             (entry->fts_statp->st_nlink > 1 || files++ < PLAIN_FILES_WATCHED);
        if (follows || may_be_linked || entry->fts_info == FTS_D)
            is_watched &= watch(assets, entry->fts_path);
        digest = digest_with(digest, bytes_of(entry->fts_path));
        if (entry->fts_info != FTS_NS && entry->fts_info != FTS_ERR)
            digest = digest_with_status(digest, entry->fts_statp);
    }
    scope_destroy(scratch);
    double end = seconds_now();
    assets->expires_at = is_watched ? end + fmax(LEAST_SECONDS, (end - start) * SLOW_FACTOR) : 0;
    return digest;
}

static bool take_events(const struct assets *assets) {
    char events[4096];
    bool any = false;
    while (assets->events >= 0 && read(assets->events, events, sizeof events) > 0)
        any = true;
    return any;
}

/* The folder's path may be a link that is pointed at each new release of the art. */
static bool root_has_changed(struct assets *assets) {
    struct stat status = {0};
    (void)stat(assets->folder, &status);
    struct digest before = assets->root;
    assets->root = digest_with_status((struct digest){0}, &status);
    return !digests_equal(before, assets->root);
}

struct digest assets_digest(struct assets *assets) {
    bool reported = take_events(assets);
    if (!root_has_changed(assets) && !reported && seconds_now() < assets->expires_at)
        return assets->digest;
    struct digest found = scan(assets);
    if (!digests_equal(found, assets->last_scan))
        assets->digest = assets->last_scan = found;
    else if (reported) /* two writes within one tick of the file system's clock */
        assets->digest = digest_with(assets->digest, bytes_of("again"));
    return assets->digest;
}

struct assets *assets_create(struct scope *scope, const char *folder) {
    const char *cause = disk_check_folder(folder);
    if (cause)
        fail(scope, ERROR_BAD_USAGE,
             "The assets at \"%s\" cannot be used: %s. Give --assets a folder that tarn may read.",
             folder, cause);
    struct assets *assets = NEW(scope, struct assets, 1);
    assets->folder = scope_format(scope, "%s", folder);
    assets->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (assets->events >= 0)
        descriptor_own(scope, assets->events, "watch the assets");
    assets_digest(assets);
    return assets;
}
