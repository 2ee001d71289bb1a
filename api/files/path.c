#include "api/files/path.h"

#include "render/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

const char *path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

const char *path_end(const char *path, int steps) {
    const char *end = path + strlen(path);
    while (end > path && (end[-1] != '/' || --steps))
        end--;
    return end;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

bool path_has_extension(const char *path, const char *extension) {
    return strcasecmp(path_extension(path), extension) == 0;
}

const char *path_stem(struct scope *scope, const char *path) {
    const char *name = path_name(path);
    return scope_format(scope, "%.*s", (int)(strlen(name) - strlen(path_extension(name))), name);
}

/* Drops `.` and empty steps, and each `..` that has a folder before it to cancel. */
static const char *normalise(struct scope *scope, const char *path) {
    char *result = NEW(scope, char, strlen(path) + 2), *end = result;
    if (is_separator(*path))
        *end++ = '/';
    const char *start = end;
    size_t folders = 0;
    while (*path) {
        size_t length = strcspn(path, "/\\");
        bool up = length == 2 && strncmp(path, "..", 2) == 0;
        if (up && folders) {
            folders--;
            do
                end--;
            while (end > start && end[-1] != '/');
        } else if (length > 1 || (length == 1 && *path != '.')) {
            folders += !up;
            end = mempcpy(end, path, length);
            *end++ = '/';
        }
        path += length + (path[length] != 0);
    }
    end[end > start ? -1 : 0] = 0;
    return result;
}

bool path_is_absolute(const char *path) {
    return is_separator(*path) || strncmp(path, "file:/", strlen("file:/")) == 0 ||
           (isalpha((uint8_t)path[0]) && path[1] == ':' && is_separator(path[2]));
}

const char *path_fold(struct scope *scope, const char *path) {
    size_t size = 0;
    uint8_t *folded =
        u8_casefold((const uint8_t *)path, strlen(path) + 1, NULL, UNINORM_NFC, NULL, &size);
    scope_defer(scope, free, folded);
    return folded ? (const char *)folded : path;
}

const char *path_resolve(struct scope *scope, const char *holder, const char *path) {
    if (holder && !path_is_absolute(path))
        path = scope_format(scope, "%.*s%s", (int)(path_name(holder) - holder), holder, path);
    return normalise(scope, path);
}

const char *path_folder(struct scope *scope, const char *path) {
    return scope_format(scope, "%.*s", (int)(path_name(path) - path), path);
}

const char *path_from(struct scope *scope, const char *folder, const char *path) {
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        if (folder[i] == '/')
            shared = i + 1;
    struct text relative = {.scope = scope};
    for (const char *slash = folder + shared; (slash = strchr(slash, '/')); slash++)
        text_add(&relative, "../");
    text_add(&relative, "%s", path + shared);
    return text_string(&relative);
}

const char *path_without_climbs(const char *path) {
    while (strncmp(path, "../", 3) == 0)
        path += 3;
    return path;
}

bool path_ends_with(const char *path, const char *tail) {
    if (strlen(path) < strlen(tail))
        return false;
    const char *end = path + strlen(path) - strlen(tail);
    return strcmp(end, tail) == 0 && (end == path || end[-1] == '/');
}

bool paths_agree(const char *a, const char *b) {
    return path_ends_with(a, path_without_climbs(b)) || path_ends_with(b, path_without_climbs(a));
}
