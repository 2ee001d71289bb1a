#include "api/files/match.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/files/index.h"
#include "api/files/path.h"
#include "api/files/regex.h"

#include <string.h>

/* How far a search goes. */
enum {
    MOST_LEVELS = 3,
    MOST_STEPS = 16,
    MOST_SEEN = 20000,
};

/* A table is an index from folded text to the `struct names` of the paths that have it. */
struct matcher {
    struct scope *scope;
    bool on_disk;
    struct index *listings;         /* folders of the disk, and a table of the names in each */
    struct index *by_path, *by_end; /* tables of the added paths; an end is one or two steps */
};

static void table_add(struct scope *scope, struct index *table, const char *key, const char *path) {
    key = path_fold(scope, key);
    struct names *paths = index_get(table, key);
    if (!paths) {
        paths = NEW(scope, struct names, 1);
        index_set(table, key, paths);
    }
    vector_push(scope, paths, path);
}

static struct names table_get(struct scope *scope, const struct index *table, const char *key) {
    const struct names *paths = index_get(table, path_fold(scope, key));
    return paths ? *paths : (struct names){0};
}

struct matcher *matcher_create(struct scope *scope, bool on_disk) {
    struct matcher *matcher = NEW(scope, struct matcher, 1);
    *matcher = (struct matcher){scope, on_disk, index_create(scope), index_create(scope),
                                index_create(scope)};
    return matcher;
}

void matcher_add(struct matcher *matcher, const char *path) {
    table_add(matcher->scope, matcher->by_path, path, path);
    table_add(matcher->scope, matcher->by_end, path_name(path), path);
    if (path_name(path) != path)
        table_add(matcher->scope, matcher->by_end, path_end(path, 2), path);
}

static const struct index *listing_of(struct matcher *matcher, const char *folder) {
    struct scope *scope = matcher->scope;
    struct index *listing = index_get(matcher->listings, folder);
    if (!listing) {
        listing = index_create(scope);
        struct names paths = disk_neighbours(scope, scope_format(scope, "%s.", folder));
        vector_each (path, &paths) {
            table_add(scope, listing, path_name(*path), *path);
            const char *extension = path_extension(*path);
            if (*extension) /* the slash keeps it apart from every name */
                table_add(scope, listing, scope_format(scope, "/%s", extension), *path);
        }
        index_set(matcher->listings, folder, listing);
    }
    return listing;
}

/* `folder` is empty or ends with a slash. */
static void add_spellings(struct scope *scratch, struct matcher *matcher, const char *folder,
                          const char *rest, struct names *found) {
    size_t length = strcspn(rest, "/");
    const char *step = scope_format(scratch, "%.*s", (int)length, rest);
    const char *exact = scope_format(scratch, "%s%s/", folder, step);
    /* Folders that a listing leaves out, or that cannot be listed, are still passed through. */
    size_t before = found->count;
    if (rest[length] && disk_is_folder(exact))
        add_spellings(scratch, matcher, exact, rest + length + 1, found);
    if (found->count > before || !length)
        return;
    struct names paths = table_get(scratch, listing_of(matcher, folder), step);
    vector_each (path, &paths)
        if (!rest[length] && !disk_is_folder(*path))
            vector_push(matcher->scope, found, *path);
        else if (rest[length] && strcmp(path_name(*path), step) != 0)
            add_spellings(scratch, matcher, scope_format(scratch, "%s/", *path), rest + length + 1,
                          found);
}

struct names match_spellings(struct matcher *matcher, const char *path) {
    struct scope *scratch = scope_create_child(matcher->scope);
    struct names found = {0};
    if (matcher->on_disk)
        add_spellings(scratch, matcher, "", path, &found);
    else
        found = table_get(scratch, matcher->by_path, path);
    scope_destroy(scratch);
    return found;
}

static struct names match_in_any_folder(struct matcher *matcher, const char *pattern) {
    struct scope *scope = matcher->scope;
    const char *name = path_name(pattern);
    struct names found = {0};
    struct names folders =
        disk_neighbours(scope, scope_format(scope, "%.*s", (int)(name - pattern) - 1, pattern));
    vector_each (folder, &folders) {
        struct names paths = match_spellings(matcher, scope_format(scope, "%s/%s", *folder, name));
        vector_each (path, &paths)
            vector_push(scope, &found, *path);
    }
    return found;
}

struct names match_regex(struct scope *scope, const struct names *paths, const char *expression) {
    struct regex *regex = regex_compile(scope, expression, &(const char *){NULL});
    struct names found = {0};
    vector_each (path, paths)
        if (regex && regex_match(regex, path_name(*path)))
            vector_push(scope, &found, *path);
    return found;
}

struct names match_pattern(struct matcher *matcher, const char *path) {
    struct scope *scope = matcher->scope;
    const char *name = path_name(path);
    if (strncmp(name, "*=", 2) == 0) {
        struct names paths = disk_neighbours(scope, path);
        return match_regex(scope, &paths,
                           (const char *)percent_read(scope, bytes_of(name + 2)).data);
    }
    if (strncmp(name, "*.", 2) != 0)
        return strncmp(path_end(path, 2), "*/", 2) == 0 ? match_in_any_folder(matcher, path)
                                                        : match_spellings(matcher, path);
    const char *folder = scope_format(scope, "%.*s", (int)(name - path), path);
    return table_get(scope, listing_of(matcher, folder), scope_format(scope, "/%s", name + 1));
}

/* The exact spelling wins over the others. */
static void try_path(struct matcher *matcher, const char *path, struct names *found,
                     struct names *missed) {
    struct names spellings = match_spellings(matcher, path);
    vector_each (spelling, &spellings)
        if (strcmp(*spelling, path) == 0) {
            names_add(matcher->scope, found, path);
            return;
        }
    vector_push(matcher->scope, missed, path);
    vector_each (spelling, &spellings)
        names_add(matcher->scope, found, *spelling);
}

static void try_around(struct matcher *matcher, const char *end, const char *holder,
                       struct names *found, struct names *missed) {
    /* A bare name above the holder could be anybody's file, so a folder must match too. */
    int levels = path_name(end) == end ? 0 : MOST_LEVELS;
    for (int level = 0; level <= levels; level++) {
        try_path(matcher, path_resolve(matcher->scope, holder, end), found, missed);
        end = scope_format(matcher->scope, "../%s", end);
    }
}

struct names match_end(struct matcher *matcher, const char *path, const char *holder,
                       struct names *missed) {
    struct names found = {0};
    for (const char *end = path_end(path, MOST_STEPS);; end = strchr(end, '/') + 1) {
        if (!matcher->on_disk)
            try_path(matcher, end, &found, missed);
        if (holder && !path_is_absolute(end) && path_without_climbs(end) == end)
            try_around(matcher, end, holder, &found, missed);
        if (found.count || !strchr(end, '/'))
            return found;
    }
}

struct names match_longer(struct matcher *matcher, const char *tail) {
    struct scope *scratch = scope_create_child(matcher->scope);
    struct names found = {0}, paths = table_get(scratch, matcher->by_end, path_end(tail, 2));
    tail = path_fold(scratch, tail);
    vector_each (path, &paths)
        if (path_ends_with(path_fold(scratch, *path), tail))
            vector_push(matcher->scope, &found, *path);
    scope_destroy(scratch);
    return found;
}

/* The files of that name in the folder of `holder`, or not far below. None if there is no end. */
static struct names namesakes_below(struct scope *scope, const char *holder, const char *name) {
    struct names found = {0}, level = {0};
    const char *folded = path_fold(scope, name);
    size_t seen = 0;
    vector_push(scope, &level, holder);
    for (int depth = 0; depth <= MOST_LEVELS; depth++) {
        struct names next = {0};
        vector_each (inside, &level) {
            struct names paths = disk_neighbours(scope, *inside);
            seen += paths.count;
            if (seen > MOST_SEEN)
                return (struct names){0};
            vector_each (path, &paths)
                if (disk_is_folder(*path))
                    vector_push(scope, &next, scope_format(scope, "%s/.", *path));
                else if (strcmp(path_fold(scope, path_name(*path)), folded) == 0)
                    vector_push(scope, &found, *path);
        }
        level = next;
    }
    return found;
}

struct names match_nearby(struct scope *scope, const char *path, const char *holder) {
    struct names found = match_end(matcher_create(scope, true), path, holder, &(struct names){0});
    return found.count ? found : namesakes_below(scope, holder, path_name(path));
}
