#include "api/export/export.h"

#include "api/export/engines.h"
#include "api/export/tiled.h"
#include "api/output/encode.h"
#include "render/base/limits.h"
#include "render/base/log.h"

#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

enum {
    LONGEST_NAME = 100
};

struct export_job {
    struct scope *scope;
    struct renderer *renderer;
    const struct scene *scene;
    const char *target;
    const char *given_name; /* output.name, or NULL */
    struct result *result;  /* has the level's name, and takes what was found */
};

static void refuse_if(const struct export_job *job, bool is_asked, const char *key,
                      const char *reason) {
    if (is_asked)
        fail_at(job->scope, ERROR_BAD_VALUE,
                (struct place){.pointer = scope_format(job->scope, "/output/%s", key)},
                "The target \"%s\" cannot do output.%s, since %s. Leave it out.", job->target, key,
                reason);
}

static struct prepared_scene *prepare(const struct export_job *job, bool interactive) {
    double start = seconds_now();
    struct scene *scene = scope_copy(job->scope, job->scene, sizeof *scene);
    scene->output.interactive = interactive;
    struct prepared_scene *prepared = scene_prepare(job->scope, scene);
    job->result->times.prepare = seconds_now() - start;
    if (!prepared->waters.any)
        fail_at(job->scope, ERROR_NO_WATER, (struct place){.pointer = "/water"},
                "The scene has no water to export. Say where it is, as in water.where.at=[X,Y], or "
                "see \"tarn inspect\" for the layers.");
    job->result->water = describe_rules(job->scope, prepared);
    return prepared;
}

static struct export_files write_live(const struct export_job *job) {
    const struct output *output = &job->scene->output;
    refuse_if(job, output->pan.x != 0 || output->pan.y != 0, "pan", "the game moves the camera");
    refuse_if(job, output->palette.count || output->own_palette, "palette",
              "the game draws the frames");
    refuse_if(job, output->max_bytes, "max_bytes", "it has no frames to make smaller");
    refuse_if(job, output->show != SHOW_ALL, "show", "the game chooses what to draw");
    return export_for_engine(job->scope, prepare(job, true), job->target, job->result->level);
}

static struct export_files write_tiled(const struct export_job *job) {
    const struct output *output = &job->scene->output;
    const struct rect whole = map_rect(job->scene->map);
    const char *copy = "it copies the whole map at its own size";
    tiled_check(job->scope, job->scene);
    if (job->scene->light.time != LIGHT_DAY || job->scene->light.lamps.count)
        fail_at(job->scope, ERROR_BAD_VALUE, (struct place){.pointer = "/light"},
                "The target \"tiled\" cannot do light, since the land keeps the map's own tiles. "
                "Set light=false and tint the whole map in the game, or export to an engine.");
    refuse_if(job, output->scale != 1, "scale", copy);
    refuse_if(job, memcmp(&output->region, &whole, sizeof whole) != 0, "region", copy);
    refuse_if(job, output->pan.x != 0 || output->pan.y != 0, "pan", copy);
    refuse_if(job, output->show != SHOW_ALL, "show", copy);
    refuse_if(job, !output->loop, "loop", "animated tiles always loop");
    refuse_if(job, output->palette.count || output->own_palette, "palette",
              "its sheet keeps the water's own colours");
    refuse_if(job, output->max_bytes, "max_bytes", "its sheet is fitted to a texture's size");
    return export_for_tiled(job->scope, job->renderer, prepare(job, false), job->given_name);
}

static const struct export_target {
    const char *name;
    struct export_files (*write)(const struct export_job *job);
    void (*open_files)(struct scope *scope, const struct scene *scene); /* or NULL */
} targets[] = {{"godot", write_live},
               {"love", write_live},
               {"web", write_live},
               {"tiled", write_tiled, tiled_open_files}};

static struct names target_names(struct scope *scope) {
    struct names names = {0};
    for (size_t i = 0; i < COUNT(targets); i++)
        names_add(scope, &names, targets[i].name);
    return names;
}

static const struct export_target *find_target(struct scope *scope, const char *name) {
    struct names names = target_names(scope);
    if (!name || !*name)
        fail(scope, ERROR_BAD_REQUEST,
             "An export needs a target. Give one of %s, as in --to godot or ?to=godot.",
             names_join(scope, &names));
    for (size_t i = 0; i < COUNT(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            return &targets[i];
    fail(scope, ERROR_BAD_REQUEST, "There is no target \"%.200s\".%s Use one of %s.", name,
         names_suggest(scope, &names, name), names_join(scope, &names));
}

void export_check_target(struct scope *scope, const char *name) {
    find_target(scope, name);
}

void export_open_files(struct scope *scope, const char *name, const struct scene *scene) {
    const struct export_target *target = find_target(scope, name);
    if (target->open_files)
        target->open_files(scope, scene);
}

/* Accents go, and other scripts are spelt as numbers, so that their names still differ. */
const char *export_identifier(struct scope *scope, const char *words) {
    struct text name = {.scope = scope};
    const uint8_t *rest = (const uint8_t *)path_fold(scope, text_as_utf8(scope, words, '_'));
    const char *gap = "";
    for (ucs4_t letter = 0; name.size < LONGEST_NAME && (rest = u8_next(&letter, rest));) {
        ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
        if (uc_canonical_decomposition(letter, parts) > 0 && parts[0] < 0x80)
            letter = parts[0];
        if (uc_is_alnum(letter) || letter == '_') {
            text_add(&name, letter < 0x80 ? "%s%c" : "%su%x", gap, letter);
            gap = "";
        } else if (name.size) {
            gap = "_";
        }
    }
    return name.size ? name.data : "water";
}

/* What stands for a body or for standard input has no extension, and is no name. */
static const char *level_name(struct scope *scope, const struct request *request,
                              const struct cursor *root, const struct scene *scene) {
    struct cursor tilemap = cursor_key(root, "tilemap");
    const char *file = json_string_value(
        json_is_string(tilemap.value) ? tilemap.value : json_object_get(tilemap.value, "file"));
    if (!file && request->scene)
        file = request->scene_filename ? request->scene_filename : request->scene->path;
    file = path_resolve(scope, NULL, file ? file : "");
    return export_identifier(
        scope, scope_format(scope, "%s %s", *path_extension(file) ? path_stem(scope, file) : "",
                            scene->map->level ? scene->map->level : ""));
}

struct result scene_export(struct scope *scope, struct renderer *renderer,
                           const struct request *request, const struct cursor *root,
                           struct scene *scene) {
    const struct export_target *target = find_target(scope, request->target);
    scene->output.format = FORMAT_APNG; /* a still's format would leave out the loop's frames */
    struct cursor output = cursor_key(root, "output");
    const char *name = cursor_key(&output, "name").given ? scene->output.name : NULL;
    struct result result = {"application/zip",
                            .level = name ? export_identifier(scope, name)
                                          : level_name(scope, request, root, scene)};
    struct export_files files =
        target->write(&(struct export_job){scope, renderer, scene, target->name, name, &result});
    result.pieces = zip_write(scope, files.items, files.count);
    limit_check(scope, LIMIT_RESULT, (double)pieces_size(result.pieces), (struct place){0});
    return result;
}
