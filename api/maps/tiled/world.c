#include "api/maps/tiled/world.h"

#include "api/files/json_view.h"
#include "api/files/regex.h"
#include "api/maps/tiled/tiled.h"
#include "api/maps/world/join.h"
#include "render/base/limits.h"

#include <stdlib.h>
#include <string.h>

struct world {
    struct scope *scope;
    struct tiled_reader *reader; /* one for all maps, which so share their tilesets and limits */
    struct place place;
    struct placed_maps maps;
};

static bool lists(struct json_view root, const char *list, const char *key) {
    struct json_view items = view_key(root, list);
    struct json_view first =
        items.at && *items.at == '[' ? view_first(items) : (struct json_view){0};
    return view_is_object(first) && view_key(first, key).at;
}

bool is_tiled_world(struct scope *scope, const struct file *file) {
    if (!view_starts_object(file->bytes))
        return false;
    if (path_has_extension(file->path, ".world"))
        return true;
    struct scope *scratch = scope_create_child(scope);
    struct json_view root = view_peek(scratch, file);
    bool is_world = lists(root, "maps", "fileName") ||
                    (lists(root, "patterns", "regexp") && lists(root, "patterns", "multiplierX"));
    scope_destroy(scratch);
    return is_world;
}

static const char *required_text(struct scope *scope, struct json_view object, const char *key) {
    const char *text = view_string(scope, view_key(object, key), "");
    if (!*text)
        fail_at(scope, ERROR_BAD_MAP, view_place(object),
                "This entry of the world has no \"%s\". Add that, or remove the entry.", key);
    return text;
}

static double whole(struct json_view object, const char *key, double fallback) {
    return floor_int(view_number(view_key(object, key), fallback));
}

static void add_map(struct world *world, const struct file *file, struct point origin) {
    limit_check(world->scope, LIMIT_FILES, (double)world->maps.count + 1, world->place);
    const struct map *map = tiled_read(world->reader, file);
    world->reader->renumbers = true;
    struct rect canvas = map->tiled->canvas;
    vector_push(world->scope, &world->maps, {map, {origin.x + canvas.x, origin.y + canvas.y}});
}

static void add_matches(struct world *world, struct json_view pattern) {
    struct scope *scope = world->scope;
    const char *written = required_text(scope, pattern, "regexp"), *problem = NULL;
    struct regex *regex = regex_compile(scope, written, &problem);
    if (regex && regex_group_count(regex) != 2)
        problem = "it needs two groups in parentheses, for x and y";
    if (problem)
        fail_at(scope, ERROR_BAD_MAP, view_place(pattern),
                "The pattern \"%s\" cannot be used: %s. Correct it.", written, problem);
    /* Backups and pictures of a map often match too. */
    const char *of_maps = scope_format(scope, "^(?=.*\\.(?i:tmx|tmj|json|xml)$).*?(?:%s)", written);
    struct names paths = bundle_find_matching(world->reader->bundle, world->place.file, of_maps);
    vector_each (path, &paths) {
        if (!regex_match(regex, path_name(*path)))
            continue;
        const struct file *file =
            bundle_open(world->reader->bundle, path_name(*path), world->place);
        add_map(world, file,
                (struct point){regex_number(regex, 1) * whole(pattern, "multiplierX", 1) +
                                   whole(pattern, "offsetX", 0),
                               regex_number(regex, 2) * whole(pattern, "multiplierY", 1) +
                                   whole(pattern, "offsetY", 0)});
    }
}

/* Tall art of a map covers the map behind it. */
static int by_row(const void *left, const void *right) {
    const struct placed_map *a = left, *b = right;
    double order =
        a->corner.y != b->corner.y ? a->corner.y - b->corner.y : a->corner.x - b->corner.x;
    return order ? (order > 0) - (order < 0)
                 : strcmp(a->map->tiled->file->path, b->map->tiled->file->path);
}

struct map *tiled_read_world(struct scope *scope, struct bundle *bundle, const struct file *file) {
    struct json_view root = view_read(scope, file);
    struct world world = {scope, tiled_reader_create(scope, bundle), {.file = file->path}};
    world.reader->is_world = true;
    view_each (entry, view_key(root, "maps"))
        add_map(&world, bundle_open(bundle, required_text(scope, entry, "fileName"), world.place),
                (struct point){whole(entry, "x", 0), whole(entry, "y", 0)});
    size_t patterns = 0;
    view_each (pattern, view_key(root, "patterns")) {
        limit_check(scope, LIMIT_FILES, (double)++patterns, world.place);
        add_matches(&world, pattern);
    }
    if (!world.maps.count)
        fail_at(scope, ERROR_BAD_MAP, world.place, "%s",
                patterns ? "No map beside this world matches its patterns. Put the maps in its "
                           "folder, or correct the patterns."
                         : "This world has no maps. Add one in Tiled.");
    qsort(world.maps.items, world.maps.count, sizeof *world.maps.items, by_row);
    return world_join(scope, &world.maps, world.place);
}
