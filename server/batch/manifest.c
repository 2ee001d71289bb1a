#include "server/batch/manifest.h"

#include "api/files/bytes.h"
#include "api/files/json.h"
#include "server/version.h"

#include <sys/stat.h>

enum {
    FORMAT_VERSION = 1
};

static const char format_name[] = "tarn-manifest";
static const char *const status_names[] = {
    [ENTRY_PENDING] = "pending", [ENTRY_OK] = "ok", [ENTRY_FAILED] = "failed"};

static const char *string_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Whatever is damaged reads as something that matches no file, and so is rendered again. */
static struct entry read_entry(struct scope *scope, const json_t *json) {
    struct entry entry = {.name = string_at(json, "name"),
                          .input = string_at(json, "input"),
                          .recipe = string_at(json, "recipe"),
                          .project = json_string_value(json_object_get(json, "project")),
                          .level = json_string_value(json_object_get(json, "level"))};
    if (*string_at(json, "source"))
        entry.source = (const char *)percent_read(scope, bytes_of(string_at(json, "source"))).data;
    if (strcmp(string_at(json, "status"), status_names[ENTRY_OK]) == 0)
        entry.status = ENTRY_OK;
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(json, "files"), i, item)
        vector_push(scope, &entry.dependencies,
                    {string_at(item, "path"), string_at(item, "sha256")});
    json_array_foreach (json_object_get(json, "outputs"), i, item)
        vector_push(scope, &entry.outputs,
                    {string_at(item, "path"), string_at(item, "sha256"),
                     (size_t)json_integer_value(json_object_get(item, "bytes"))});
    json_array_foreach (json_object_get(json, "remarks"), i, item)
        if (json_is_string(item))
            vector_push(scope, &entry.remarks, json_string_value(item));
    return entry;
}

struct manifest manifest_load(struct scope *scope, const char *path, const json_t *json) {
    struct stat status;
    if (!json || stat(path, &status) != 0)
        return (struct manifest){0};
    if (json_integer_value(json_object_get(json, "version")) != FORMAT_VERSION)
        fail(
            scope, ERROR_BAD_USAGE,
            "\"%s\" is not of version %d, which this tarn writes. Update tarn, or remove the file.",
            path, FORMAT_VERSION);
    struct manifest manifest = {.written_at = status.st_mtime};
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(json, "entries"), i, item)
        vector_push(scope, &manifest.entries, read_entry(scope, item));
    return manifest;
}

static json_t *entry_json(struct scope *scope, const struct entry *entry) {
    json_t *files = json_array(), *outputs = json_array(), *remarks = json_array();
    vector_each (file, &entry->dependencies)
        json_array_append_new(files,
                              json_pack("{ss ss?}", "path", text_as_utf8(scope, file->path, '_'),
                                        "sha256", *file->digest ? file->digest : NULL));
    vector_each (output, &entry->outputs)
        json_array_append_new(outputs,
                              json_pack("{ss sI ss}", "path", output->path, "bytes",
                                        (json_int_t)output->size, "sha256", output->digest));
    vector_each (remark, &entry->remarks)
        json_array_append_new(remarks, json_string(*remark));
    json_t *error = entry->error
                        ? json_pack("{ss ss}", "code", entry->error_code, "message", entry->error)
                        : NULL;
    return json_pack("{ss ss ss ss* ss* ss so* so so ss so}", "name", entry->name, "input",
                     text_as_utf8(scope, entry->input, '_'), "source",
                     percent_write(scope, entry->source), "project", entry->project, "level",
                     entry->level, "status", status_names[entry->status], "error", error, "outputs",
                     outputs, "remarks", remarks, "recipe", entry->recipe, "files", files);
}

const char *manifest_text(struct scope *scope, const struct manifest *manifest) {
    json_t *entries = json_array();
    vector_each (entry, &manifest->entries)
        json_array_append_new(entries, entry_json(scope, entry));
    return json_write(
        scope, json_owned(scope, json_pack("{ss si ss so}", "format", format_name, "version",
                                           FORMAT_VERSION, "tarn", VERSION, "entries", entries)));
}
