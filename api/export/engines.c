#include "api/export/engines.h"

#include "api/export/level.h"
#include "api/files/bytes.h"
#include "api/files/json.h"
#include "render/base/embedded.h"

#include <string.h>

struct writer {
    struct scope *scope;
    const struct prepared_scene *prepared; /* NULL for a demo alone */
    const char *target, *name;
    json_t *table;
    struct names demo; /* the files that name the level with which the demo starts */
    struct export_files files;
    struct exported_shader shaders[MOST_BODIES];
};

static const char *target_file(const struct writer *writer, const char *path) {
    return embedded_find(scope_format(writer->scope, "shaders/targets/%s/%s", writer->target, path))
        ->data;
}

static const char *table_text(const struct writer *writer, const char *key) {
    return json_string_value(json_object_get(writer->table, key));
}

static const char *level_path(const struct writer *writer, const char *folder, const char *file) {
    return scope_format(writer->scope, "%s/levels/%s/%s", folder, writer->name, file);
}

static void add_png(struct writer *writer, const char *path, struct pieces png) {
    vector_push(writer->scope, &writer->files, {path, png});
    if (table_text(writer, "image_settings"))
        export_add_text(writer->scope, &writer->files,
                        scope_format(writer->scope, "%s.import", path),
                        target_file(writer, table_text(writer, "image_settings")));
}

static void add_level(struct writer *writer) {
    struct scope *scope = writer->scope;
    const struct prepared_scene *prepared = writer->prepared;
    const struct pages pages = pages_cut(
        scope, prepared, (int)json_integer_value(json_object_get(writer->table, "most_pages")));
    struct exported_shader *shaders = writer->shaders;
    const char *template = table_text(writer, "shader"), *data = table_text(writer, "level");
    for (size_t body = 0; body < prepared->scene->bodies.count; body++) {
        shaders[body] = shader_export(scope, writer->table, target_file(writer, template),
                                      &prepared->programs[body], &pages, body);
        export_add_text(scope, &writer->files,
                        scope_format(scope, "water/shaders/%s", shaders[body].file),
                        shaders[body].text);
        vector_each (uniform, &shaders[body].uniforms)
            if ((*uniform)->image)
                add_png(writer, level_path(writer, "water", image_file(scope, body, *uniform)),
                        export_png(scope, (*uniform)->image));
    }
    export_add_text(
        scope, &writer->files, level_path(writer, "water", data),
        level_write(scope, level_describe(scope, prepared, &pages, shaders), strstr(data, ".lua")));
    add_png(writer, level_path(writer, "water", "index.png"), export_png(scope, pages.index));
    vector_each (page, &pages.list)
        add_png(writer,
                level_path(writer, page->plane == EXPORT_MAP ? "demo" : "water",
                           page_file(scope, page)),
                page->png);
}

/* What the runtime's templates may ask for. Each of "for_each_body" is repeated. */
static const struct blank *blanks_of(const struct writer *writer) {
    struct scope *scope = writer->scope;
    VECTOR(struct blank) blanks = {0};
    vector_push(scope, &blanks, {"name", writer->name});
    vector_push(scope, &blanks,
                {"pages", embedded_find("shaders/targets/shared/pages.glsl")->data});
    const char *key = NULL;
    json_t *part = NULL;
    json_object_foreach (json_object_get(writer->table, "for_each_body"), key, part) {
        struct text text = {.scope = scope};
        for (size_t body = 0; body < writer->prepared->scene->bodies.count; body++) {
            const struct blank own[] = {{"body", scope_format(scope, "%zu", body + 1)},
                                        {"shader", writer->shaders[body].file},
                                        {"values", writer->shaders[body].values},
                                        {0}};
            text_add(&text, "%s", template_fill(scope, json_string_value(part), own));
        }
        vector_push(scope, &blanks, {key, text_string(&text)});
    }
    vector_push(scope, &blanks, {0});
    return blanks.items;
}

/* The files in the target's folder `export` go as they are, unless the table lists them. */
static void add_own_files(struct writer *writer) {
    struct scope *scope = writer->scope;
    const char *folder = scope_format(scope, "shaders/targets/%s/export/", writer->target);
    const struct blank *blanks = blanks_of(writer);
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (strncmp(file->path, folder, strlen(folder)) != 0)
            continue;
        const char *path = file->path + strlen(folder);
        const char *renamed =
            json_string_value(json_object_get(json_object_get(writer->table, "templates"), path));
        if (!names_have(&writer->demo, path))
            export_add_text(scope, &writer->files,
                            renamed ? template_fill(scope, renamed, blanks) : path,
                            renamed ? template_fill(scope, file->data, blanks) : file->data);
    }
}

/* It starts with the writer's level. `levels` has spaces between the names. */
static void add_demo(struct writer *writer, const char *levels, int width, int height) {
    struct scope *scope = writer->scope;
    const struct blank blanks[] = {
        {"name", writer->name},
        {"levels", levels},
        {"window_width", scope_format(scope, "%d", min_int(width, 1920))},
        {"window_height", scope_format(scope, "%d", min_int(height, 1080))},
        {0}};
    vector_each (path, &writer->demo)
        export_add_text(scope, &writer->files, *path,
                        template_fill(scope,
                                      target_file(writer, scope_format(scope, "export/%s", *path)),
                                      blanks));
}

static struct writer writer_create(struct scope *scope, const char *target, const char *name) {
    struct writer writer = {scope, .target = target, .name = name};
    writer.table = json_read(
        scope, &(struct file){"target.json", bytes_of(target_file(&writer, "target.json"))});
    size_t i = 0;
    json_t *path = NULL;
    json_array_foreach (json_object_get(writer.table, "demo"), i, path)
        vector_push(scope, &writer.demo, json_string_value(path));
    return writer;
}

struct export_files export_for_engine(struct scope *scope, const struct prepared_scene *prepared,
                                      const char *target, const char *name) {
    struct writer writer = writer_create(scope, target, name);
    const struct camera *camera = &prepared->camera;
    writer.prepared = prepared;
    add_demo(&writer, name, camera->home.width * camera->zoom, camera->home.height * camera->zoom);
    add_level(&writer);
    add_own_files(&writer);
    return writer.files;
}

struct export_files export_demo(struct scope *scope, const char *target,
                                const struct names *levels) {
    struct writer writer = writer_create(scope, target, levels->items[0]);
    struct text all = {.scope = scope};
    vector_each (level, levels)
        text_add(&all, "%s%s", all.size ? " " : "", *level);
    add_demo(&writer, all.data, 1280, 720); /* until the demo fits its window to the level */
    return writer.files;
}
