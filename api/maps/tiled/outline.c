#include "api/maps/tiled/outline.h"

#include "api/files/bytes.h"
#include "render/base/text.h"

#include <limits.h>

#define SPACE " \t\r\n"
#define LIST_START "#start"
#define LIST_END "#end"

/* Where the string that opens at `at` ends. */
static const char *string_end(const char *at) {
    for (at++; *at && *at != '"'; at += *at == '\\' && at[1] ? 2 : 1)
        ;
    return at + (*at == '"');
}

static const char *after(const char *at, char mark) {
    at = at ? at + strspn(at, SPACE) : NULL;
    return at && *at == mark ? at + 1 : NULL;
}

/* Where the numbers start if `at` is `"data": [1, 2]`, and in `end` the closing bracket. */
static const char *list_at(const char *at, const char **end) {
    static const char key[] = "\"data\"";
    const char *start =
        strncmp(at, key, strlen(key)) == 0 ? after(after(at + strlen(key), ':'), '[') : NULL;
    *end = start ? start + strspn(start, "0123456789," SPACE) : at;
    return **end == ']' ? start : NULL;
}

static int count_lines(const char *at, const char *end) {
    int count = 0;
    for (; at < end; at++)
        count += *at == '\n';
    return count;
}

static const char *write_outline(struct scope *scope, const char *text) {
    struct text outline = {.scope = scope};
    const char *copied = text;
    int line = 1;
    for (const char *at = text; *(at += strcspn(at, "{\""));) {
        const char *end = NULL, *list = list_at(at, &end);
        if (list) {
            text_add(&outline, "%.*s{\"" LIST_START "\":%td,\"" LIST_END "\":%td}",
                     (int)(list - 1 - copied), copied, list - text, end - text);
            at = end + 1;
        } else if (*at == '"') {
            at = string_end(at);
            continue;
        } else if (after(++at, '"')) {
            text_add(&outline, "%.*s\"" OUTLINE_LINE "\":%d,", (int)(at - copied), copied,
                     line + count_lines(copied, at));
        } else {
            continue;
        }
        line += count_lines(copied, at);
        copied = at;
    }
    text_add(&outline, "%s", copied);
    return text_string(&outline);
}

static char *string_of(struct scope *scope, const uint8_t *data, size_t size) {
    char *text = scope_reserve(scope, size + 1, 1);
    *(char *)mempcpy(text, data, size) = 0;
    return text;
}

json_t *outline_parse(struct scope *scope, struct bytes text) {
    if (!text.size || text.size > INT_MAX / 2 || memchr(text.data, 0, text.size))
        return NULL;
    struct scope *scratch = scope_create_child(scope);
    json_t *json = json_peek(
        scope, bytes_of(write_outline(scratch, string_of(scratch, text.data, text.size))));
    scope_destroy(scratch);
    return json;
}

const char *outline_list(struct scope *scope, struct bytes text, const json_t *data) {
    size_t start = (size_t)json_integer_value(json_object_get(data, LIST_START));
    size_t end = (size_t)json_integer_value(json_object_get(data, LIST_END));
    return start && start <= end && end < text.size
               ? string_of(scope, text.data + start, end - start)
               : NULL;
}
