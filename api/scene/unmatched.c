#include "api/scene/unmatched.h"

#include "api/files/disk.h"
#include "api/files/glob.h"
#include "api/files/json_view.h"
#include "api/maps/ldtk/ldtk.h"
#include "api/scene/classify.h"

#include <string.h>

struct wish {
    const char *pointer, *pattern, *level;
    bool has_file, is_met;
    struct names levels; /* of the files that it matches */
};

struct search {
    struct scope *scope;
    const struct bundle *files;
    const struct project_file *project;
    VECTOR(struct wish) wishes;
    size_t met;
    struct file file;    /* that is being tried */
    struct names levels; /* its own */
    bool has_levels;     /* whether they have been read */
};

static void read_levels(struct scope *scratch, void *context) {
    struct search *search = context;
    struct file file = search->file;
    if (!bundle_peek(scratch, search->files, &file) || ldtk_kind(scratch, &file) != LDTK_PROJECT)
        return;
    struct ldtk_contents contents = ldtk_list(scratch, &file);
    vector_each (level, &contents.levels)
        vector_push(search->scope, &search->levels, scope_format(search->scope, "%s", level->name));
}

static bool has_level(struct search *search, struct wish *wish) {
    const char *path = search->file.path;
    if (!search->has_levels && (is_named_as_map(path) || is_named_as_json(path))) {
        struct scope *scratch = scope_create_child(search->scope);
        scope_try(scratch, read_levels, search, &(struct error){0});
        scope_destroy(scratch);
    }
    search->has_levels = true;
    vector_each (level, &search->levels)
        if (project_is_level(wish->level, *level))
            return true;
    if (search->levels.count)
        wish->levels = search->levels;
    return false;
}

static void try_file(struct search *search, const char *path) {
    struct scope *scratch = scope_create_child(search->scope);
    const char *relative = project_path(scratch, search->project, path);
    search->file = (struct file){path};
    search->levels = (struct names){0};
    search->has_levels = false;
    vector_each (wish, &search->wishes)
        if (!wish->is_met && glob_matches(scratch, wish->pattern, relative)) {
            wish->has_file = true;
            wish->is_met = !wish->level || has_level(search, wish);
            search->met += wish->is_met;
        }
    scope_destroy(scratch);
}

static void search_disk(struct search *search) {
    struct scope *scope = search->scope;
    const char *folder = search->project->folder;
    bool needs_walk = false;
    /* Most patterns name a file or a folder, which may be a hidden one. */
    vector_each (wish, &search->wishes) {
        int length = (int)strlen(wish->pattern) - (path_ends_with(wish->pattern, "**") ? 2 : 0);
        const char *literal =
            glob_literal(scope, scope_format(scope, "%.*s", length, wish->pattern));
        const char *path = scope_format(scope, "%s%s", folder, literal ? literal : wish->pattern);
        if (!wish->is_met && disk_has(path))
            try_file(search, path);
        needs_walk |= !wish->is_met && (!literal || disk_is_folder(path));
    }
    struct scope *scratch = scope_create_child(scope);
    FTS *walk = needs_walk ? disk_walk(scratch, folder) : NULL;
    for (FTSENT *entry;
         walk && search->met < search->wishes.count && (entry = disk_walk_next(walk));)
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            try_file(search, entry->fts_path);
    scope_destroy(scratch);
}

static void add_wish(struct search *search, const char *pointer, json_t *pattern, json_t *level) {
    if (json_is_string(pattern))
        vector_push(search->scope, &search->wishes,
                    {pointer, json_string_value(pattern), json_string_value(level)});
}

static const char *describe(const struct search *search, const struct wish *wish) {
    struct scope *scope = search->scope;
    const struct file *file = &search->project->file;
    const char *key = strstr(wish->pointer, "exclude") ? "" : wish->has_file ? "/level" : "/match";
    const char *pointer = scope_format(scope, "%s%s", wish->pointer, key);
    /* JSON reads the backslash of "maps\town" and "maps\new" as part of a control character. */
    const char *advice = strpbrk(wish->pattern, "\\\b\f\n\r\t")
                             ? "Write / between folders, not a backslash."
                             : "Patterns start from this file's folder.";
    const char *cause =
        wish->has_file ? scope_format(scope, "\"%s\" has no level \"%s\".%s", wish->pattern,
                                      wish->level, names_suggest(scope, &wish->levels, wish->level))
                       : scope_format(scope, "\"%s\" matches no file. %s", wish->pattern, advice);
    return scope_format(scope, "%s:%d: %s: %s", file->path, json_line(scope, file->bytes, pointer),
                        pointer, cause);
}

struct names project_unmatched(struct scope *scope, const struct bundle *files,
                               const struct project_file *project) {
    const size_t most_described = 20;
    struct names lines = {0};
    if (!project)
        return lines;
    struct search search = {scope, files, project};
    json_each (entry, json_object_get(project->json, "maps"))
        add_wish(&search, scope_format(scope, "/maps/%zu", entry_index),
                 json_object_get(entry, "match"), json_object_get(entry, "level"));
    json_each (pattern, json_object_get(project->json, "exclude"))
        add_wish(&search, scope_format(scope, "/exclude/%zu", pattern_index), pattern, NULL);
    if (bundle_is_on_disk(files))
        search_disk(&search);
    else
        for (size_t i = 0; i < bundle_count(files); i++)
            try_file(&search, bundle_file(files, i)->path);
    vector_each (wish, &search.wishes)
        if (!wish->is_met && lines.count < most_described)
            vector_push(scope, &lines, describe(&search, wish));
    size_t rest = search.wishes.count - search.met - lines.count;
    if (rest)
        vector_push(scope, &lines,
                    scope_format(scope, "%s: %zu more match nothing.", project->file.path, rest));
    return lines;
}
