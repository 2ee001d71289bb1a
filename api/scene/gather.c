#include "api/scene/gather.h"

#include "api/files/glob.h"
#include "api/files/index.h"
#include "api/scene/parts.h"
#include "render/base/limits.h"

#include <string.h>

struct merger {
    struct scope *scope;
    struct index *origins;
    size_t allocated; /* by jansson, before */
};

static struct origin step_into(struct scope *scope, struct origin origin, const char *step) {
    if (origin.file)
        origin.pointer = scope_format(scope, "%s/%s", origin.pointer, step);
    return origin;
}

/* The scope keeps the value, so that no other gets its address. */
static void record(const struct merger *merger, const json_t *parent, const char *key,
                   json_t *value, struct origin origin) {
    struct scope *scope = merger->scope;
    limit_check(scope, LIMIT_TREE, (double)(json_allocated() - merger->allocated),
                (struct place){0});
    if (!origin.file)
        return;
    json_owned(scope, json_incref(value));
    index_set(merger->origins, origin_key(scope, parent, key, value),
              scope_copy(scope, &origin, sizeof origin));
}

static struct origin origin_of(const struct merger *merger, const json_t *parent, const char *key,
                               const json_t *value) {
    const struct origin *origin =
        index_get(merger->origins, origin_key(merger->scope, parent, key, value));
    return origin ? *origin : (struct origin){0};
}

static json_t *merge(const struct merger *merger, json_t *under, json_t *over, const char *key,
                     struct origin origin);

static void merge_keys(const struct merger *merger, json_t *merged, json_t *under, json_t *over,
                       struct origin origin) {
    json_each_key (key, value, under)
        if (!json_object_get(over, key)) {
            struct origin own = origin_of(merger, under, key, value);
            json_object_set(merged, key, merge(merger, NULL, value, key, own));
            record(merger, merged, key, json_object_get(merged, key), own);
        }
    json_each_key (key, value, over) {
        /* What is only copied keeps its origin. */
        struct origin own = origin_of(merger, over, key, value);
        own = own.file ? own : step_into(merger->scope, origin, key);
        json_object_set(merged, key, merge(merger, json_object_get(under, key), value, key, own));
        record(merger, merged, key, json_object_get(merged, key), own);
    }
}

/*
 * A copy of `over`, laid on `under`, which may be NULL. The scope owns it. Objects merge by key,
 * and anything else replaces, as does a `where`. One body meets each of a list of bodies.
 */
static json_t *merge(const struct merger *merger, json_t *under, json_t *over, const char *key,
                     struct origin origin) {
    struct scope *scope = merger->scope;
    bool is_water = strcmp(key, "water") == 0;
    bool spreads = is_water && json_array_size(under) && json_is_object(over);
    if (json_is_array(over) || spreads) {
        json_t *list = json_owned(scope, json_array());
        json_each (item, spreads ? under : over) {
            struct origin own = origin_of(merger, NULL, "", item);
            if (spreads || !own.file)
                own = spreads ? origin
                              : step_into(scope, origin, scope_format(scope, "%zu", item_index));
            json_t *copy = spreads ? merge(merger, item, over, "", own)
                                   : merge(merger, is_water ? under : NULL, item, "", own);
            json_array_append(list, copy);
            record(merger, list, "", copy, own);
        }
        return list;
    }
    if (!json_is_object(over))
        return json_owned(scope, json_copy(over));
    json_t *merged = json_owned(scope, json_object());
    merge_keys(merger, merged, strcmp(key, "where") == 0 ? NULL : under, over, origin);
    return merged;
}

/* What entries are matched against. Any part may be NULL. */
struct subject {
    const char *scene, *map, *level;
    bool may_have_levels;
};

static const char *override_text(struct scope *scope, const struct override *override) {
    json_t *holder = json_owned(scope, json_object());
    override_apply(scope, holder, &(struct override){"value", override->value}, &(double){0});
    const json_t *value = json_object_get(holder, "value"), *file = json_object_get(value, "file");
    return json_string_value(file ? file : value);
}

struct search {
    struct bundle *files;
    const char *path;
};

static void open_map(struct scope *scope, void *context) {
    (void)scope;
    struct search *search = context;
    search->path = bundle_open(search->files, search->path, (struct place){0})->path;
}

static bool has_project_name(const struct bundle *files) {
    for (size_t i = 0; i < bundle_count(files); i++)
        if (strcmp(path_name(bundle_file(files, i)->path), PROJECT_NAME) == 0)
            return true;
    return false;
}

static struct subject subject_of(struct scope *scope, const struct request *request, json_t *own) {
    json_t *tilemap = json_object_get(own, "tilemap"), *file = json_object_get(tilemap, "file");
    struct subject subject = {.map = json_string_value(file ? file : tilemap),
                              .level = json_string_value(json_object_get(tilemap, "level"))};
    vector_each (override, &request->overrides)
        if (strcmp(override->path, "tilemap.level") == 0)
            subject.level = override_text(scope, override);
        else if (strcmp(override->path, "tilemap.file") == 0)
            subject.map = override_text(scope, override);
        else if (strcmp(override->path, "tilemap") == 0)
            subject = (struct subject){.map = override_text(scope, override)};
    for (size_t i = 0; i < bundle_count(request->files); i++)
        if (bundle_file(request->files, i) == request->scene)
            subject.scene = request->scene->path;
    if (!subject.map)
        return subject;
    struct search search = {
        request->files,
        path_resolve(scope, request->scene ? request->scene->path : NULL, subject.map)};
    /* An upload's map may be named without its folders. */
    if (!bundle_is_on_disk(request->files) && !json_object_get(own, "files"))
        scope_try(scope, open_map, &search, &(struct error){0});
    subject.map = search.path;
    subject.may_have_levels = path_has_extension(subject.map, ".ldtk");
    return subject;
}

static const struct project_file *find(struct scope *scope, const struct request *request,
                                       json_t *own, struct subject *subject) {
    if (!json_is_object(own) ||
        (!bundle_is_on_disk(request->files) && !has_project_name(request->files)))
        return NULL;
    *subject = subject_of(scope, request, own);
    const char *input = subject->scene ? subject->scene : subject->map;
    return request->project ? request->project
                            : project_find(scope, request->files, input ? input : "");
}

/* How a pattern meets a path, which may be NULL. */
enum fit {
    FIT_NONE,
    FIT_AMONG_OTHERS,
    FIT_ALONE
};

static enum fit fit_of(struct scope *scope, const char *pattern, const char *path) {
    if (!path || !pattern || !glob_matches(scope, pattern, path))
        return FIT_NONE;
    const char *literal = glob_literal(scope, pattern);
    return strcmp(path_resolve(scope, NULL, literal ? literal : pattern), path) == 0
               ? FIT_ALONE
               : FIT_AMONG_OTHERS;
}

static json_t *merge_project(const struct merger *merger, struct gathered *gathered,
                             struct subject subject, const char *level) {
    struct scope *scope = merger->scope;
    const struct project_file *project = gathered->project;
    const char *scene = subject.scene ? project_path(scope, project, subject.scene) : NULL;
    const char *map = subject.map ? project_path(scope, project, subject.map) : NULL;
    json_t *merged = json_owned(scope, json_object());
    json_t *defaults = json_object_get(project->json, "defaults");
    if (json_is_object(defaults))
        merged = merge(merger, merged, defaults, "",
                       (struct origin){project->file.path, "/defaults", true});
    bool knows_level = level, has_levels = false;
    json_t *matching = json_owned(scope, json_array());
    for (size_t i = 0; i < project->patterns.count; i++) {
        const char *pattern = project->patterns.items[i];
        int fit = max_int(fit_of(scope, pattern, scene), fit_of(scope, pattern, map));
        if (fit == FIT_NONE)
            continue;
        json_t *entry = json_array_get(json_object_get(project->json, "maps"), i);
        const char *wanted = json_string_value(json_object_get(entry, "level"));
        json_t *settings = json_object_get(entry, "scene");
        if (!json_is_object(settings))
            continue;
        has_levels |= wanted && map;
        json_array_append(matching, entry);
        if (wanted && !project_is_level(wanted, level) && !project_is_level(wanted, subject.level))
            continue;
        knows_level |= wanted != NULL;
        bool is_shared = fit != FIT_ALONE || (subject.may_have_levels && !wanted);
        merged = merge(merger, merged, settings, "",
                       (struct origin){project->file.path,
                                       scope_format(scope, "/maps/%zu/scene", i), is_shared});
    }
    gathered->level_entries = has_levels && !knows_level ? matching : NULL;
    return merged;
}

/* Settings for previews, which an export would refuse. */
static void drop_for_export(json_t *settings, const char *target) {
    static const char *const refused[] = {"pan",   "palette",  "max_bytes", "show",
                                          "scale", "max_size", "region",    "loop"};
    const size_t by_engines = 4;
    bool is_tiled = strcmp(target, "tiled") == 0;
    for (size_t i = 0; i < (is_tiled ? COUNT(refused) : by_engines); i++)
        json_object_del(json_object_get(settings, "output"), refused[i]);
    if (is_tiled)
        json_object_del(settings, "light");
}

/* This comes last, since an override that picks the map replaces all of `tilemap`. */
static void merge_tilemap(json_t *scene, json_t *settings) {
    json_t *own = json_object_get(scene, "tilemap");
    if (!json_object_size(settings) || (!json_is_string(own) && !json_is_object(own)))
        return;
    if (json_is_string(own))
        json_object_set_new(scene, "tilemap", own = json_pack("{s:O}", "file", own));
    if (!json_object_get(own, "file"))
        json_object_del(settings, "level");
    json_object_update_missing(own, settings);
}

static json_t *read_own(struct scope *scope, const struct request *request) {
    if (request->scene && is_project_file(scope, request->scene))
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.file = request->scene->path},
                "This is a project file, not a scene. Give a map or a folder, and it applies.");
    json_t *json =
        request->scene ? json_read(scope, request->scene) : json_owned(scope, json_object());
    if (json_is_object(json) && request->map && !json_object_get(json, "tilemap"))
        json_object_set(json, "tilemap", json_name(scope, request->map->path, ERROR_BAD_VALUE));
    return json;
}

struct gathered scene_gather_all(struct scope *scope, const struct request *request,
                                 const char *level) {
    struct merger merger = {scope, .allocated = json_allocated()};
    struct gathered gathered = {read_own(scope, request)};
    if (!json_is_object(gathered.json))
        return gathered;
    struct subject subject = {0};
    json_t *tilemap = NULL;
    gathered.project = find(scope, request, gathered.json, &subject);
    if (gathered.project) {
        gathered.origins = merger.origins = index_create(scope);
        json_t *settings = merge_project(&merger, &gathered, subject, level);
        if (request->target)
            drop_for_export(settings, request->target);
        tilemap = json_object_get(settings, "tilemap"); /* which the scope keeps */
        json_object_del(settings, "tilemap");
        gathered.json = merge(&merger, settings, gathered.json, "", (struct origin){0});
    }
    double memory = (double)(json_allocated() - merger.allocated);
    vector_each (override, &request->overrides)
        override_apply(scope, gathered.json, override, &memory);
    merge_tilemap(gathered.json, tilemap);
    return gathered;
}

json_t *scene_gather(struct scope *scope, const struct request *request) {
    return scene_gather_all(scope, request, NULL).json;
}

const struct project_file *request_project(struct scope *scope, const struct request *request) {
    return find(scope, request, read_own(scope, request), &(struct subject){0});
}
