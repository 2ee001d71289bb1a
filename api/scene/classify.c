#include "api/scene/classify.h"

#include "api/files/json.h"
#include "api/files/json_view.h"
#include "api/scene/project.h"

#include <ctype.h>
#include <string.h>

bool is_named_as_map(const char *path) {
    return path_has_extension(path, ".tmx") || path_has_extension(path, ".tmj") ||
           path_has_extension(path, ".ldtk");
}

bool is_named_as_json(const char *path) {
    return path_has_extension(path, ".json") || path_has_extension(path, ".jsonc") ||
           path_has_extension(path, ".json5");
}

/* The printable ASCII alone, which is the same in every encoding and has no spaces. */
static const char *bare_text(struct scope *scope, struct bytes bytes) {
    char *text = NEW(scope, char, bytes.size + 1), *end = text;
    for (size_t i = 0; i < bytes.size; i++)
        if (isgraph(bytes.data[i]))
            *end++ = (char)bytes.data[i];
    return text;
}

/* In any quotes, or in none. */
static bool has_key(const char *text, const char *key) {
    for (const char *at = text; (at = strstr(at, key)); at++) {
        const char *after = at + strlen(key);
        if (after[strspn(after, "\"'")] == ':' && at > text && !isalnum((uint8_t)at[-1]) &&
            !strchr("/_-.", at[-1]))
            return true;
    }
    return false;
}

/* Other programs' JSON may have comments on purpose, but none is empty or cut off on purpose. */
static enum file_kind broken_json_kind(struct scope *scope, const struct file *file) {
    if (json_peek(scope, file->bytes))
        return FILE_OTHER;
    const char *text = bare_text(scope, file->bytes);
    if (has_key(text, "tilesets") && !has_key(text, "tilemap"))
        return FILE_MAP;
    bool is_cut = !*text || json_nesting(file->bytes).unclosed;
    return has_key(text, "tilemap") || (is_cut && is_named_as_json(file->path)) ? FILE_SCENE
                                                                                : FILE_OTHER;
}

bool is_damaged_project(struct scope *scope, const struct file *file) {
    const char *text = bare_text(scope, file->bytes);
    return has_key(text, "defaults") || has_key(text, "maps") || has_key(text, "exclude") ||
           (!has_key(text, "tilemap") && !has_key(text, "tilesets"));
}

enum file_kind file_classify(struct scope *scope, const struct file *file) {
    if (is_project_file(scope, file))
        return FILE_OTHER;
    enum file_kind kind = file_kind(scope, file);
    if (kind != FILE_OTHER)
        return kind;
    if (is_named_as_map(file->path))
        return FILE_MAP;
    if (!is_named_as_json(file->path) && !view_starts_object(file->bytes))
        return FILE_OTHER;
    struct scope *scratch = scope_create_child(scope);
    kind = broken_json_kind(scratch, file);
    scope_destroy(scratch);
    return kind;
}
