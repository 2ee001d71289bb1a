#include "server/batch/levels.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/maps/ldtk/ldtk.h"
#include "server/cli/job.h"
#include "server/digest.h"

#include <ctype.h>

enum {
    LONGEST_NAME = 100 /* of a level, in a file's name */
};

struct split {
    struct scope *scope; /* owns the levels */
    const struct input *project;
    struct overrides overrides;
    struct inputs levels;
};

/* LDtk allows only these characters, but a file may have been written by something else. */
static const char *safe_name(struct scope *scope, const char *level) {
    char *name = scope_format(scope, "%.*s", LONGEST_NAME, *level ? level : "_");
    for (char *at = name; *at; at++)
        if (*at == '/')
            *at = '.';
        else if (!isalnum((uint8_t)*at) && *at != '-')
            *at = '_';
    return name;
}

static bool chooses_level(struct scope *scope, const struct split *split) {
    struct request request =
        job_request(scope, &(struct job){split->project->path, split->overrides});
    return json_object_get(json_object_get(request_peek(scope, &request), "tilemap"), "level");
}

static void list_levels(struct scope *scratch, void *context) {
    struct split *split = context;
    struct scope *scope = split->scope;
    struct file file = {split->project->path};
    if (!disk_starts_like_data(file.path) ||
        disk_read(scratch, file.path, (struct place){0}, &file.bytes) ||
        ldtk_kind(scratch, &file) != LDTK_PROJECT || chooses_level(scratch, split))
        return;
    struct ldtk_contents contents = ldtk_list(scratch, &file);
    const char *shared = digest_pieces(scratch, contents.shared, COUNT(contents.shared));
    struct inputs levels = {0};
    vector_each (level, &contents.levels) {
        struct input input = *split->project;
        const char *name = text_as_utf8(scope, level->name, '_');
        input.name = scope_format(scope, "%s.%s", input.name, safe_name(scratch, name));
        input.level = (struct input_level){
            split->project->name, name,
            level->is_unique && strcmp(name, level->name) == 0
                ? scope_format(scope, "%s",
                               json_text(scratch, json_name(scratch, name, ERROR_BAD_MAP), 0))
                : scope_format(scope, "%zu", levels.count),
            digest_pieces(scope, (struct bytes[]){bytes_of(shared), level->source}, 2)};
        vector_push(scope, &levels, input);
    }
    split->levels = levels;
}

void inputs_split_levels(struct scope *scope, struct inputs *inputs, struct overrides overrides) {
    struct inputs all = {.root = inputs->root};
    struct index *taken = index_create(scope);
    vector_each (input, inputs)
        input_name_take(scope, taken, input->name);
    vector_each (input, inputs) {
        input->digest = digest_file(scope, input->path);
        struct split split = {scope, input, overrides};
        struct scope *scratch = scope_create_child(scope);
        scope_try(scratch, list_levels, &split, &(struct error){0});
        scope_destroy(scratch);
        if (!split.levels.count)
            vector_push(scope, &all, *input);
        vector_each (level, &split.levels) {
            level->name = input_name_take(scope, taken, level->name);
            vector_push(scope, &all, *level);
        }
    }
    inputs_sort(&all);
    *inputs = all;
}

struct overrides input_overrides(struct scope *scope, const struct input *input,
                                 struct overrides overrides) {
    return input->level.name
               ? overrides_with(scope, overrides, "tilemap.level", input->level.choice)
               : overrides;
}
