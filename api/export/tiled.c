#include "api/export/tiled.h"

#include "api/export/tiled_layer.h"
#include "api/files/bytes.h"
#include "api/files/image.h"
#include "render/base/embedded.h"
#include "render/base/table.h"

struct copier {
    struct scope *scope;
    struct tiled_reader reader;
    struct table places; /* of the copies, by their files' bytes */
    struct index *taken; /* those places, folded */
    struct export_files files;
};

/* An attribute that names a file. */
struct link {
    struct copier *copier;
    const struct node *node;
    const char *key;
    const char *root;   /* of that file; NULL for an image */
    const char *holder; /* the place of the copy that has the link */
};

void tiled_check(struct scope *scope, const struct scene *scene) {
    const struct map *map = scene->map;
    const struct place place = {.pointer = "/tilemap"};
    if (!map->tiled || !map->layers.count)
        fail_at(scope, ERROR_BAD_VALUE, place,
                "The target \"tiled\" needs a Tiled map (TMX or TMJ) with a layer, since it writes "
                "a copy of that. Export this one to another target.");
    if (map->tiled->reader.grid.orientation == OBLIQUE)
        fail_at(scope, ERROR_BAD_VALUE, place,
                "The target \"tiled\" cannot do an oblique map. Export it to another target.");
    if (scene->sprites.count)
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.pointer = "/sprites"},
                "The target \"tiled\" cannot do sprites, since it adds only water to the map. "
                "Leave them out.");
}

/* Not outside the folder, and not hidden, as the files of tools are. */
static bool is_safe(const char *path) {
    return !path_is_absolute(path) && *path != '.' && !strstr(path, "/.") && !strchr(path, ':');
}

static const char *take_place(struct copier *copier, const char *wanted) {
    struct scope *scope = copier->scope;
    const char *place = wanted;
    if (!is_safe(place))
        place = scope_format(scope, "outside/%s",
                             path_is_absolute(wanted) ? path_name(wanted)
                                                      : path_without_climbs(wanted));
    for (size_t number = copier->places.count;
         !is_safe(place) || index_get(copier->taken, path_fold(scope, place)); number++) {
        const char *name = path_name(wanted), *colon = strrchr(name, ':');
        place = scope_format(scope, "outside/%zu-%s", number, colon ? colon + 1 : name);
    }
    index_set(copier->taken, path_fold(scope, place), copier);
    return place;
}

/* The limit on a tree's depth bounds these, and a file is copied once.
 * NOLINTBEGIN(misc-no-recursion) */
static void copy_links(struct copier *copier, struct edited_file *edited, const struct node *node,
                       const char *holder);

static void open_linked(struct scope *scope, void *context) {
    (void)scope;
    const struct link *link = context;
    bundle_open(link->copier->reader.bundle, node_require(link->node, link->key),
                link->node->place);
}

/* Returns the copy's place. NULL if the file is missing, which the picture has done without. */
static const char *copy_linked(struct link link) {
    struct copier *copier = link.copier;
    struct scope *scope = copier->scope;
    struct error error;
    if (!scope_try(link.node->scope, open_linked, &link, &error)) {
        if (error.code != ERROR_MISSING_FILE)
            fail_with(scope, &error);
        return NULL;
    }
    const char *path = node_require(link.node, link.key);
    const struct file *file = bundle_open(copier->reader.bundle, path, link.node->place);
    const char *place = table_get(&copier->places, (uintptr_t)file->bytes.data);
    if (place || (!link.root && !is_image(file->bytes)))
        return place;
    place = take_place(copier, path_resolve(scope, link.holder, path));
    table_set(&copier->places, (uintptr_t)file->bytes.data, (void *)place);
    struct pieces content = {0};
    if (link.root) {
        struct edited_file edited = edit_begin(file, tiled_parse(&copier->reader, file, link.root));
        copy_links(copier, &edited, edited.root, place);
        content = edit_finish(&edited);
    } else {
        vector_push(scope, &content, file->bytes);
    }
    /* Another map in the same folder may have another file at this path. */
    place = scope_format(scope, "%s%s-%s%s", path_folder(scope, place), path_stem(scope, place),
                         export_checksum(scope, content), path_extension(place));
    table_set(&copier->places, (uintptr_t)file->bytes.data, (void *)place);
    vector_push(scope, &copier->files, {place, content});
    return place;
}

/* Copies the files that are named below `node`, and corrects the paths to them. */
static void copy_links(struct copier *copier, struct edited_file *edited, const struct node *node,
                       const char *holder) {
    static const struct {
        const char *node, *key, *root;
    } kinds[] = {{"tileset", "source", "tileset"},
                 {"object", "template", "template"},
                 {"image", "source", NULL}};
    struct scope *scope = copier->scope;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *path = node_is(node, kinds[i].node) ? node_string(node, kinds[i].key, "") : "";
        if (!*path || bytes_start_with(bytes_of(path), "data:"))
            continue;
        const char *place =
            copy_linked((struct link){copier, node, kinds[i].key, kinds[i].root, holder});
        if (place)
            edit_attribute(edited, node, kinds[i].key,
                           edit_quote(edited, path_from(scope, path_folder(scope, holder), place)));
    }
    /* A tile's collision shapes are not followed, so that tilesets lead to images alone. */
    for (const struct node *child = node->first_child; child; child = child->next)
        if (!node_is(node, "tile") || node_is(child, "image"))
            copy_links(copier, edited, child, holder);
}
/* NOLINTEND(misc-no-recursion) */

/* So that a name stays within its block of code. */
static const char *one_line(struct scope *scope, const char *name) {
    const char *text = text_as_utf8(scope, name ? name : "", '?');
    return scope_format(scope, "%.*s", (int)strcspn(text, "\r\n"), text);
}

/* A tile cannot erase what lies under it, and the map's own layers are left as they are. */
static const char *advice_on_gaps(struct scope *scope, const struct prepared_scene *prepared) {
    const struct map *map = prepared->scene->map;
    struct text names = {.scope = scope};
    size_t last = SIZE_MAX;
    vector_each (stamp, &prepared->waters.stamps)
        if (stamp->body && stamp->layer < map->layers.count && stamp->layer != last) {
            last = stamp->layer;
            text_add(&names, "    %s\n", one_line(scope, map->layers.items[last].name));
        }
    return names.size
               ? scope_format(scope,
                              "\nThe map's own water shows above the moving waterline. Hide these "
                              "layers, or erase the water from those that hold land too:\n\n%s",
                              text_string(&names))
               : "";
}

static const char *write_readme(struct scope *scope, const struct baked_water *baked,
                                const char *advice) {
    const char *repeat = baked->repeat.x > 0
                             ? scope_format(scope, " Open water repeats every %gx%g pixels.",
                                            baked->repeat.x, baked->repeat.y)
                             : "";
    return template_fill(
        scope, embedded_find("api/export/tiled.md.in")->data,
        (struct blank[]){
            {"tiles", scope_format(scope, "%d", baked->tile_count)},
            {"frames", scope_format(scope, "%d", baked->frame_count)},
            {"sheet", scope_format(scope, "%dx%d", baked->sheet->width, baked->sheet->height)},
            {"repeat", repeat},
            {"advice", advice},
            {0}});
}

static struct copier copier_create(struct scope *scope, const struct tiled_source *tiled) {
    struct copier copier = {scope, tiled->reader, {scope}, index_create(scope)};
    copier.reader.tree_memory = 0; /* the same files are parsed again */
    return copier;
}

void tiled_open_files(struct scope *scope, const struct scene *scene) {
    const struct tiled_source *tiled = scene->map->tiled;
    if (!tiled)
        return;
    struct edited_file edited = edit_begin(tiled->file, tiled->root);
    struct copier copier = copier_create(scope, tiled);
    copy_links(&copier, &edited, tiled->root, path_name(tiled->file->path));
}

struct export_files export_for_tiled(struct scope *scope, struct renderer *renderer,
                                     struct prepared_scene *prepared, const char *stem) {
    const struct scene *scene = prepared->scene;
    const struct tiled_source *tiled = scene->map->tiled;
    struct edited_file edited = edit_begin(tiled->file, tiled->root);
    struct copier copier = copier_create(scope, tiled);
    const char *readme = take_place(&copier, "README.md");
    const char *own = path_name(tiled->file->path);
    const char *name =
        take_place(&copier, stem ? scope_format(scope, "%s%s", stem, path_extension(own)) : own);
    const char *sheet =
        take_place(&copier, scope_format(scope, "%s-water.png", path_stem(scope, name)));
    copy_links(&copier, &edited, tiled->root, name);

    const struct baked_water baked = water_bake(scope, renderer, prepared);
    water_layer_add(&edited, scene->map, &baked, path_from(scope, path_folder(scope, name), sheet));
    vector_push(scope, &copier.files, {name, edit_finish(&edited)});
    vector_push(scope, &copier.files, {sheet, export_png(scope, baked.sheet)});
    export_add_text(
        scope, &copier.files, readme,
        write_readme(scope, &baked, baked.has_gaps ? advice_on_gaps(scope, prepared) : ""));
    return copier.files;
}
