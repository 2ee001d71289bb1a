/* Knowing a project, and choosing its level. */
#include "api/maps/ldtk/ldtk.h"

#include "api/files/index.h"
#include "api/maps/ldtk/level.h"
#include "api/maps/ldtk/world.h"
#include "api/maps/world/join.h"

#include <string.h>
#include <strings.h>

enum {
    HEAD_SIZE = 1024 /* holds the header and the version, as the editor writes them */
};

struct entry {
    struct json_view json;
    const char *name, *world;
    struct json_view world_json;
};

VECTOR_TYPE(entries, struct entry);

static bool mentions(struct bytes bytes, const char *text) {
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}

enum ldtk_kind ldtk_kind(struct scope *scope, const struct file *file) {
    struct bytes bytes = file->bytes;
    struct bytes head = {bytes.data, bytes.size < HEAD_SIZE ? bytes.size : HEAD_SIZE};
    if (mentions(head, "\"__header__\"") && mentions(head, "\"LDtk Project JSON\"")) {
        if (mentions(head, "\"jsonVersion\""))
            return LDTK_PROJECT;
        if (mentions(head, "\"pxWid\"") && !mentions(head, "\"defs\""))
            return LDTK_LEVEL;
    }
    struct scope *scratch = scope_create_child(scope);
    struct json_view root = view_peek(scratch, file);
    bool project = view_key(root, "jsonVersion").at && view_key(root, "defs").at;
    bool level = view_optional(root, "layerInstances").at;
    scope_destroy(scratch);
    return project ? LDTK_PROJECT : level ? LDTK_LEVEL : LDTK_NONE;
}

static struct project open_project(struct scope *scope, struct bundle *bundle,
                                   const struct file *file, struct json_view root) {
    struct json_view definitions = view_key(root, "defs");
    struct project project = {
        .scope = scope,
        .bundle = bundle,
        .place = {.file = file->path},
        .root = root,
        .atlases = {.scope = scope},
        .palettes = {.scope = scope},
    };
    project.layers = ldtk_definitions(&project, view_key(definitions, "layers"));
    project.entities = ldtk_definitions(&project, view_key(definitions, "entities"));
    project.tilesets = ldtk_definitions(&project, view_key(definitions, "tilesets"));
    return project;
}

static void list_world(struct project *project, struct entries *entries, struct json_view world) {
    struct scope *scope = project->scope;
    const char *name = view_string(scope, view_key(world, "identifier"), "");
    ldtk_each (level, project, view_key(world, "levels"))
        vector_push(scope, entries,
                    {level, view_string(scope, view_key(level, "identifier"), ""), name, world});
}

static struct entries list_levels(struct project *project) {
    struct entries entries = {0};
    list_world(project, &entries, project->root);
    ldtk_each (world, project, view_key(project->root, "worlds"))
        list_world(project, &entries, world);
    return entries;
}

static struct names names_of(struct scope *scope, const struct entries *entries) {
    struct names names = {0};
    vector_each (entry, entries)
        vector_push(scope, &names, entry->name);
    return names;
}

static const char *full_name(struct scope *scope, const struct entry *entry) {
    return *entry->world ? scope_format(scope, "%s/%s", entry->world, entry->name) : entry->name;
}

static struct bytes source_of(struct json_view value) {
    return value.at ? view_source(value) : (struct bytes){(const uint8_t *)""};
}

struct ldtk_contents ldtk_list(struct scope *scope, const struct file *file) {
    struct project project = open_project(scope, NULL, file, view_read(scope, file));
    struct entries entries = list_levels(&project);
    struct ldtk_contents contents = {.shared = {source_of(view_key(project.root, "defs")),
                                                source_of(view_key(project.root, "bgColor"))}};
    struct index *first = index_create(scope), *repeated = index_create(scope);
    vector_each (entry, &entries)
        index_set(index_get(first, entry->name) ? repeated : first, entry->name, entry);
    struct index *taken = index_create(scope);
    vector_each (entry, &entries) {
        const char *name = index_get(repeated, entry->name) ? full_name(scope, entry) : entry->name;
        vector_push(scope, &contents.levels,
                    {name, !index_get(taken, name) && strcmp(name, ALL_LEVELS) != 0,
                     view_source(entry->json)});
        index_set(taken, name, entry);
    }
    return contents;
}

static struct map *read_entry(struct scope *scope, struct project *project,
                              const struct entry *entry) {
    struct json_view json = entry->json;
    if (!view_optional(json, "layerInstances").at) {
        const char *path = view_string(scope, view_optional(json, "externalRelPath"), NULL);
        if (!path)
            fail_at(scope, ERROR_BAD_MAP, view_place(json),
                    "The level \"%s\" has neither layers nor a file of its own. Save the project "
                    "from LDtk again.",
                    entry->name);
        json = view_read(scope, bundle_open(project->bundle, path, project->place));
    }
    struct map *map = ldtk_read_level(scope, project, json);
    map->level = entry->name;
    return map;
}

static const char *without_world(const struct entry *entry, const char *name) {
    size_t world = strlen(entry->world);
    bool has_world = world && strncasecmp(name, entry->world, world) == 0 && name[world] == '/';
    return has_world ? name + world + 1 : name;
}

static bool is_called(const struct entry *entry, const char *name,
                      int (*compare)(const char *, const char *)) {
    name = without_world(entry, name);
    return compare(entry->name, name) == 0 || view_is(view_key(entry->json, "iid"), name);
}

static const struct entry *find_entry(struct scope *scope, const struct entries *entries,
                                      const struct level_choice *choice) {
    if (!choice->name && choice->index < entries->count)
        return &entries->items[choice->index];
    for (int pass = 0; choice->name && pass < 2; pass++)
        vector_each (entry, entries)
            if (is_called(entry, choice->name, pass ? strcasecmp : strcmp))
                return entry;
    struct names names = names_of(scope, entries);
    fail_at(scope, ERROR_BAD_VALUE, choice->place,
            "The project has no level %s.%s Its levels, numbered from 0, are %s.",
            choice->name ? scope_format(scope, "\"%s\"", choice->name)
                         : scope_format(scope, "%zu", choice->index),
            names_suggest(scope, &names, choice->name), names_join(scope, &names));
}

struct trial {
    struct scope *scope; /* owns the map */
    struct project *project;
    const struct entry *entry;
    const struct level_choice *choice;
    struct map *map;
    bool suits;
};

static void try_level(struct scope *scope, void *context) {
    (void)scope;
    struct trial *trial = context;
    trial->project->tiles = trial->project->cells = 0;
    trial->map = read_entry(trial->scope, trial->project, trial->entry);
    trial->suits = trial->choice->suits(trial->scope, trial->map, trial->choice->context);
}

/* If none suits, a broken level may be the one that would have, so its error stands. */
static struct map *read_suitable(struct project *project, const struct entries *entries,
                                 const struct level_choice *choice) {
    struct map *first = NULL;
    struct error first_error, later_error;
    bool broken = false;
    vector_each (entry, entries) {
        struct trial trial = {scope_create_child(project->scope), project, entry, choice};
        broken |=
            !scope_try(project->scope, try_level, &trial, broken ? &later_error : &first_error);
        if (trial.suits)
            return trial.map;
        if (entry == entries->items)
            first = trial.map;
        else
            scope_destroy(trial.scope);
    }
    if (broken || !first)
        fail_with(project->scope, &first_error);
    return first;
}

/* NULL unless the name is ALL_LEVELS, perhaps after that of a world. */
static struct map *read_world(struct project *project, const struct entries *entries,
                              const char *name) {
    struct scope *scope = project->scope;
    struct level_places places = {0};
    vector_each (entry, entries)
        if (strcmp(without_world(entry, name), ALL_LEVELS) == 0)
            vector_push(scope, &places,
                        {entry->json, entry->world_json, (size_t)(entry - entries->items)});
    if (!places.count)
        return NULL;
    ldtk_lay_out(project, &places);
    struct placed_maps maps = {0};
    vector_each (place, &places)
        vector_push(scope, &maps,
                    {read_entry(scope, project, &entries->items[place->index]), place->corner,
                     .is_clipped = true});
    struct map *map = world_join(scope, &maps, project->place);
    map->level = scope_format(scope, "%s", name);
    return map;
}

static struct map *read_chosen(struct project *project, const struct entries *entries,
                               const struct level_choice *choice) {
    struct scope *scope = project->scope;
    if (!entries->count)
        fail_at(scope, ERROR_BAD_MAP, project->place,
                "The project has no levels. Add one in LDtk.");
    struct map *world = choice->name ? read_world(project, entries, choice->name) : NULL;
    if (world)
        return world;
    if (choice->given)
        return read_entry(scope, project, find_entry(scope, entries, choice));
    return choice->suits && entries->count > 1 ? read_suitable(project, entries, choice)
                                               : read_entry(scope, project, entries->items);
}

struct search {
    struct bundle *bundle;
    const char *path;
    struct place asker;
    const struct file *found;
};

static void open_project_file(struct scope *scope, void *context) {
    struct search *search = context;
    const struct file *file = bundle_open(search->bundle, search->path, search->asker);
    search->found = ldtk_kind(scope, file) == LDTK_PROJECT ? file : NULL;
}

/* The editor saves the levels of `NAME.ldtk` or `NAME.json` in the folder `NAME` beside it. */
static const struct file *project_of(struct scope *scope, struct bundle *bundle,
                                     const struct file *level) {
    static const char *const extensions[] = {"ldtk", "json"};
    int length = max_int((int)(path_name(level->path) - level->path) - 1, 0);
    const char *folder = path_name(scope_format(scope, "%.*s", length, level->path));
    struct search search = {.bundle = bundle, .asker = {level->path}};
    for (size_t i = 0; *folder && i < COUNT(extensions); i++) {
        search.path = scope_format(scope, "../%s.%s", folder, extensions[i]);
        struct error error;
        if (!scope_try(scope, open_project_file, &search, &error) &&
            error.code != ERROR_MISSING_FILE)
            fail_with(scope, &error);
        if (search.found)
            return search.found;
    }
    fail_at(scope, ERROR_MISSING_FILE, search.asker,
            "\"%s\" is one level of an LDtk project, and cannot be drawn without it. Give the "
            ".ldtk file as the map, and the level's name as tilemap.level.",
            level->path);
}

struct map *ldtk_read(struct scope *scope, struct bundle *bundle, const struct file *file,
                      const struct level_choice *choice) {
    struct json_view root = view_read(scope, file);
    struct entry alone = {0};
    if (view_optional(root, "layerInstances").at) {
        alone = (struct entry){root, view_string(scope, view_key(root, "identifier"), "")};
        file = project_of(scope, bundle, file);
        root = view_read(scope, file);
    }
    struct project project = open_project(scope, bundle, file, root);
    struct entries entries = list_levels(&project);
    struct map *map = alone.name && !choice->given ? read_entry(scope, &project, &alone)
                                                   : read_chosen(&project, &entries, choice);
    map->levels = names_of(scope, &entries);
    return map;
}
