/*
 * Paths are polled, because that sees what notifications miss: a save that renames a new file over
 * the old, a folder that is not there yet, and network and container mounts.
 */
#include "server/batch/watch.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/files/match.h"
#include "api/scene/plugins.h"
#include "api/scene/project.h"
#include "render/base/log.h"
#include "server/batch/inputs.h"
#include "server/cli/report.h"

#include <poll.h>

enum {
    PAUSE_MILLISECONDS = 100,
    /* A pause is this many times as long as the check took, so large folders cost little CPU. */
    PAUSE_FACTOR = 10
};

struct snapshot {
    const struct watch *watch;
    const char *listing;
    struct dependencies dependencies;
    struct digest stamp;
    bool stale;
};

static void add_plugins(struct scope *scope, const struct watch *watch, struct names *paths) {
    if (!watch->effects)
        return;
    struct names all = disk_neighbours(scope, scope_format(scope, "%s/.", watch->effects));
    vector_each (path, &all)
        if (is_plugin(*path))
            vector_push(scope, paths, *path);
}

static void digest_listing(struct scope *scope, void *context) {
    struct snapshot *snapshot = context;
    struct names paths = {0};
    add_plugins(scope, snapshot->watch, &paths);
    struct inputs inputs = inputs_find(scope, snapshot->watch->operands, snapshot->watch->output);
    vector_each (input, &inputs)
        vector_push(scope, &paths, input->path);
    snapshot->listing = digest_names(scope, &paths);
}

/* A digest of which inputs and plugins there are. Empty while an operand's folder is missing. */
static const char *listing(struct scope *scope, const struct watch *watch) {
    struct snapshot snapshot = {watch, ""};
    struct error ignored;
    scope_try(scope, digest_listing, &snapshot, &ignored);
    return snapshot.listing;
}

/* Changes whenever any file that might matter does, and reads none of them. */
static struct digest stamp(struct scope *scope, const struct snapshot *snapshot) {
    struct names paths =
        inputs_candidates(scope, snapshot->watch->operands, snapshot->watch->output);
    add_plugins(scope, snapshot->watch, &paths);
    vector_each (operand, snapshot->watch->operands) { /* one above them decides what is listed */
        struct names projects = project_candidates(scope, bundle_create_on_disk(scope),
                                                   scope_format(scope, "%s/any", *operand));
        vector_each (project, &projects)
            vector_push(scope, &paths, *project);
    }
    struct matcher *matcher = matcher_create(scope, true);
    vector_each (file, &snapshot->dependencies) {
        vector_push(scope, &paths, file->path);
        struct names spellings =
            *file->digest ? (struct names){0} : match_pattern(matcher, file->path);
        vector_each (spelling, &spellings)
            vector_push(scope, &paths, *spelling);
    }
    struct digest digest = {0};
    vector_each (path, &paths) {
        struct stat status = {0};
        stat(*path, &status);
        digest = digest_with_status(digest_with(digest, bytes_of(*path)), &status);
    }
    return digest;
}

static void check(struct scope *scope, struct snapshot *snapshot) {
    struct digest before = snapshot->stamp;
    snapshot->stamp = stamp(scope, snapshot);
    snapshot->stale =
        !digests_equal(before, snapshot->stamp) &&
        (!dependencies_unchanged(scope, &snapshot->dependencies, disk_cache_create(scope)) ||
         strcmp(listing(scope, snapshot->watch), snapshot->listing) != 0);
}

static void render(struct scope *scope, void *context) {
    struct snapshot *snapshot = context;
    snapshot->watch->render(scope, snapshot->watch->context, &snapshot->dependencies);
}

void watch_run(struct scope *scope, const struct watch *watch) {
    while (true) {
        struct scope *cycle = scope_create_child(scope);
        struct snapshot snapshot = {watch, listing(cycle, watch)};
        struct scope *rendering = scope_create_child(cycle);
        struct error error;
        if (!scope_try(rendering, render, &snapshot, &error))
            log_line("%s", report_error(rendering, &error));
        struct dependencies used = snapshot.dependencies;
        snapshot.dependencies = (struct dependencies){0};
        dependencies_copy(cycle, &snapshot.dependencies, &used);
        scope_destroy(rendering);
        log_line("Watching for changes.");
        /* The last pause lets a save of several files finish. */
        while (!snapshot.stale) {
            struct scope *scratch = scope_create_child(cycle);
            double start = seconds_now();
            check(scratch, &snapshot);
            scope_destroy(scratch);
            double spent = snapshot.stale ? 0 : seconds_now() - start;
            poll(NULL, 0, PAUSE_MILLISECONDS + (int)(spent * 1000 * PAUSE_FACTOR));
        }
        scope_destroy(cycle);
    }
}
