#include "api/files/match.h"

#include "api/files/disk.h"
#include "api/files/path.h"

#include <string.h>

/* How far a search of the disk goes. */
enum {
    MOST_LEVELS = 3,
    MOST_STEPS = 8,
    MOST_SEEN = 20000,
};

/* How many of their last steps two paths share. */
static int shared_steps(const char *a, const char *b) {
    const char *end_a = a + strlen(a), *end_b = b + strlen(b);
    int steps = 0;
    while (end_a > a && end_b > b && end_a[-1] == end_b[-1]) {
        end_a--, end_b--;
        steps +=
            *end_a != '/' && (end_a == a || end_a[-1] == '/') && (end_b == b || end_b[-1] == '/');
    }
    return steps;
}

struct names match_best(struct scope *scope, const struct names *candidates, const char *path,
                        bool leads_elsewhere) {
    struct scope *scratch = scope_create_child(scope);
    const char *wanted = path_fold(scratch, path);
    struct names best = {0};
    int best_rank = 1;
    vector_each (candidate, candidates) {
        const char *folded = path_fold(scratch, *candidate);
        if (!leads_elsewhere && !path_ends_with(wanted, folded))
            continue;
        bool as_spelt = !path_is_absolute(path) && path_ends_with(path, *candidate);
        int rank = 2 * shared_steps(wanted, folded) + as_spelt;
        if (rank > best_rank) {
            best_rank = rank;
            best.count = 0;
        }
        if (rank == best_rank)
            vector_push(scope, &best, *candidate);
    }
    scope_destroy(scratch);
    return best;
}

static bool is_called(struct scope *scope, const char *path, const char *folded_name) {
    return strcmp(path_fold(scope, path_name(path)), folded_name) == 0;
}

/* `folder` is empty or ends with a slash. */
static void add_spellings(struct scope *scope, const char *folder, const char *rest,
                          struct names *found) {
    size_t length = strcspn(rest, "/");
    const char *step = scope_format(scope, "%.*s", (int)length, rest);
    const char *exact = scope_format(scope, "%s%s", folder, step);
    /* Folders that a listing leaves out, or that cannot be listed, are still passed through. */
    size_t before = found->count;
    if (rest[length] && (!length || disk_is_folder(exact)))
        add_spellings(scope, scope_format(scope, "%s/", exact), rest + length + 1, found);
    if (found->count > before || !length)
        return;
    const char *folded = path_fold(scope, step);
    struct names neighbours = disk_neighbours(scope, exact);
    vector_each (neighbour, &neighbours) {
        if (!is_called(scope, *neighbour, folded))
            continue;
        if (!rest[length] && !disk_is_folder(*neighbour))
            names_add(scope, found, *neighbour);
        else if (rest[length] && strcmp(path_name(*neighbour), step) != 0)
            add_spellings(scope, scope_format(scope, "%s/", *neighbour), rest + length + 1, found);
    }
}

struct names match_spellings(struct scope *scope, const char *path) {
    struct names found = {0};
    add_spellings(scope, "", path, &found);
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
                else if (is_called(scope, *path, folded))
                    vector_push(scope, &found, *path);
        }
        level = next;
    }
    return found;
}

struct names match_nearby(struct scope *scope, const char *path, const char *holder) {
    struct names found = namesakes_below(scope, holder, path_name(path));
    /* A bare name above the holder could be anybody's file, so a folder must match too. */
    const char *tail = path_name(path);
    for (int steps = 2; steps <= MOST_STEPS && tail > path + 1; steps++) {
        tail--;
        while (tail > path && tail[-1] != '/')
            tail--;
        const char *climbing = tail;
        for (int level = 0; level < MOST_LEVELS; level++) {
            climbing = scope_format(scope, "../%s", climbing);
            add_spellings(scope, "", path_resolve(scope, holder, climbing), &found);
        }
    }
    return match_best(scope, &found, path, true);
}
