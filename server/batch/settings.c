#include "server/batch/settings.h"

#include "api/files/disk.h"
#include "api/scene/classify.h"
#include "api/scene/sources.h"
#include "server/batch/levels.h"
#include "server/cli/report.h"
#include "server/remote/remote.h"

#include <string.h>

struct project_cache {
    struct scope *scope;
    struct bundle *disk;
    struct index *by_path; /* of a folder or a project file; the cache itself stands for none */
};

struct project_cache *project_cache_create(struct scope *scope) {
    struct project_cache cache = {scope, bundle_create_on_disk(scope), index_create(scope)};
    return scope_copy(scope, &cache, sizeof cache);
}

/* Where the search first meets a file, which decides what it finds. */
static const char *nearest_candidate(const struct project_cache *cache, const char *path) {
    struct names paths = project_candidates(cache->scope, cache->disk, path);
    size_t i = 0;
    while (i + 1 < paths.count && !disk_has(paths.items[i]))
        i++;
    return paths.items[i];
}

struct project_file *project_cache_find(struct project_cache *cache, const char *path) {
    const char *folder = path_folder(cache->scope, path);
    void *found = index_get(cache->by_path, folder);
    if (!found) {
        const char *nearest = nearest_candidate(cache, path);
        found = index_get(cache->by_path, nearest);
        found = found ? found : project_find(cache->scope, cache->disk, path);
        found = found ? found : cache;
        index_set(cache->by_path, nearest, found);
        index_set(cache->by_path, folder, found);
    }
    return found == cache ? NULL : found;
}

static void add_candidates(struct project_cache *cache, const struct names *inputs,
                           struct dependencies *dependencies) {
    struct scope *scope = cache->scope;
    struct index *seen = index_create(scope);
    vector_each (input, inputs) {
        if (index_get(seen, path_folder(scope, *input)))
            continue;
        index_set(seen, path_folder(scope, *input), seen);
        struct names paths = project_candidates(scope, cache->disk, *input);
        vector_each (path, &paths) {
            struct file file = {*path};
            bool is_other = !index_get(seen, *path) && bundle_peek(scope, cache->disk, &file) &&
                            !is_project_file(scope, &file);
            if (!index_get(seen, *path) && !is_other)
                vector_push(scope, dependencies, {*path, digest_file(scope, *path)});
            index_set(seen, *path, seen);
        }
    }
}

struct checking {
    const struct catalog *catalog;
    struct project_file *project;
};

static void check(struct scope *scope, void *context) {
    const struct checking *checking = context;
    project_check(scope, checking->catalog, checking->project);
}

struct project_cache *settings_load(struct scope *scope, const struct names *inputs,
                                    const struct backend_options *backend,
                                    struct dependencies *dependencies) {
    struct project_cache *cache = project_cache_create(scope);
    add_candidates(cache, inputs, dependencies);
    struct names checked = {0};
    struct checking checking = {0};
    vector_each (input, inputs) {
        checking.project = project_cache_find(cache, *input);
        if (!checking.project || names_have(&checked, checking.project->folder))
            continue;
        vector_push(scope, &checked, checking.project->folder);
        if (!checking.catalog)
            checking.catalog = catalog_create_with(scope, backend->engine.plugins);
        if (backend->server && !scope_try(scope, check, &checking, &(struct error){0}))
            checking.catalog = remote_catalog(scope, backend->server);
        check(scope, &checking);
        /* With a service, a job's own check tells it that it needs the service's plugins. */
        checking.project->is_checked = !backend->server;
        report_unmatched(scope, cache->disk, checking.project);
    }
    return cache;
}

struct job settings_job(struct scope *scope, struct project_cache *cache, const struct input *input,
                        struct overrides overrides, const char *target) {
    return (struct job){input->path, input_overrides(scope, input, overrides), .target = target,
                        .project = project_cache_find(cache, input->path),
                        .is_level = input->level.name};
}

struct reading {
    const struct job *job;
    const char *level;
    const char *key;
    const json_t *scene;
};

/* A map's settings depend on its path alone, so it is not read. */
static struct request request_of(struct scope *scope, const struct job *job) {
    if (!job->is_level && !is_named_as_map(job->input))
        return job_request(scope, job);
    struct file map = {path_resolve(scope, NULL, job->input)};
    return (struct request){bundle_create_on_disk(scope),
                            .map = scope_copy(scope, &map, sizeof map), .overrides = job->overrides,
                            .target = job->target, .project = job->project};
}

static void make_key(struct scope *scope, void *context) {
    struct reading *reading = context;
    struct request request = request_of(scope, reading->job);
    reading->key = project_key(scope, &request, reading->level);
}

const char *settings_key(struct scope *scope, const struct input *input, const struct job *job) {
    struct reading reading = {job, input->level.name, "broken"};
    if (!job->project)
        return "";
    struct scope *scratch = scope_create_child(scope);
    scope_try(scratch, make_key, &reading, &(struct error){0}); /* the job will say why */
    const char *key = scope_format(scope, "%s", reading.key);
    scope_destroy(scratch);
    return key;
}

static void peek(struct scope *scope, void *context) {
    struct reading *reading = context;
    struct request request = request_of(scope, reading->job);
    reading->scene = request_peek(scope, &request);
}

const json_t *settings_peek(struct scope *scope, const struct job *job) {
    struct reading reading = {job};
    scope_try(scope, peek, &reading, &(struct error){0});
    return reading.scene;
}
