/*
 * Paths are polled, because that sees what notifications miss: a save that renames a new file over
 * the old, a folder that is not there yet, and network and container mounts.
 */
#include "server/batch/watch.h"

#include "api/files/disk.h"
#include "api/files/match.h"
#include "api/scene/plugins.h"
#include "render/base/log.h"
#include "server/batch/inputs.h"
#include "server/cli/report.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    PAUSE_MILLISECONDS = 100,
    DIGEST_ROOM = 65,
    /* Looking takes at most one part in this many of the time, however large the folder. */
    LEISURE = 10
};

struct round {
    const struct watch *watch;
    const char *roster;
    struct uses uses;
    char stamp[DIGEST_ROOM];
    bool stale;
};

static struct names plugin_paths(struct scope *scope, const struct watch *watch) {
    struct names paths = {0};
    if (!watch->effects)
        return paths;
    struct names all = disk_neighbours(scope, scope_format(scope, "%s/.", watch->effects));
    vector_each (path, &all)
        if (is_plugin(*path))
            vector_push(scope, &paths, *path);
    return paths;
}

static void call_roster(struct scope *scope, void *context) {
    struct round *round = context;
    struct names paths = plugin_paths(scope, round->watch);
    struct inputs inputs = inputs_find(scope, round->watch->operands, round->watch->output);
    vector_each (input, &inputs)
        vector_push(scope, &paths, input->path);
    round->roster = digest_names(scope, &paths);
}

/* A digest of which inputs and plugins there are. Empty while an operand's folder is missing. */
static const char *roster(struct scope *scope, const struct watch *watch) {
    struct round round = {watch, ""};
    struct error ignored;
    scope_try(scope, call_roster, &round, &ignored);
    return round.roster;
}

static void add_stamp(struct scope *scope, struct names *stamps, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    vector_push(scope, stamps,
                scope_format(scope, "%ju %jd %jd.%ld %s", (uintmax_t)status.st_ino,
                             (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec, path));
}

/* Changes whenever any file that might matter does, and reads none of them. */
static const char *stamp(struct scope *scope, const struct round *round) {
    struct names stamps = plugin_paths(scope, round->watch);
    struct names paths = inputs_candidates(scope, round->watch->operands, round->watch->output);
    vector_each (path, &paths)
        add_stamp(scope, &stamps, *path);
    struct matcher *matcher = matcher_create(scope, true);
    vector_each (use, &round->uses) {
        add_stamp(scope, &stamps, use->path);
        paths = *use->digest ? (struct names){0} : match_pattern(matcher, use->path);
        vector_each (spelling, &paths)
            add_stamp(scope, &stamps, *spelling);
    }
    return digest_names(scope, &stamps);
}

static void look(struct scope *scope, struct round *round) {
    const char *now = stamp(scope, round);
    if (strcmp(now, round->stamp) == 0)
        return;
    snprintf(round->stamp, sizeof round->stamp, "%s", now);
    round->stale = !uses_hold(scope, &round->uses, disk_cache_create(scope)) ||
                   strcmp(roster(scope, round->watch), round->roster) != 0;
}

static void render(struct scope *scope, void *context) {
    struct round *round = context;
    round->watch->render(scope, round->watch->context, &round->uses);
}

static void render_and_keep_uses(struct scope *scope, struct round *round) {
    struct scope *scratch = scope_create_child(scope);
    struct error error;
    if (!scope_try(scratch, render, round, &error))
        log_line("%s", report_error(scratch, &error));
    struct uses kept = {0};
    vector_each (use, &round->uses)
        uses_add(scope, &kept, use->path, use->digest);
    round->uses = kept;
    scope_destroy(scratch);
}

void watch_run(struct scope *scope, const struct watch *watch) {
    while (true) {
        struct scope *lasting = scope_create_child(scope);
        struct round round = {watch, roster(lasting, watch)};
        render_and_keep_uses(lasting, &round);
        log_line("Watching for changes.");
        /* The last pause lets a save of several files finish. */
        while (!round.stale) {
            struct scope *scratch = scope_create_child(lasting);
            double start = seconds_now();
            look(scratch, &round);
            scope_destroy(scratch);
            double spent = round.stale ? 0 : seconds_now() - start;
            poll(NULL, 0, PAUSE_MILLISECONDS + (int)(spent * 1000 * LEISURE));
        }
        scope_destroy(lasting);
    }
}
