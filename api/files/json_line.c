#include "api/files/json_line.h"

#include "api/files/bytes.h"
#include "api/files/json.h"

static void skip_any(struct bytes *rest, const char *characters) {
    while (rest->size && strchr(characters, *rest->data))
        *rest = bytes_after(*rest, 1);
}

/* Moves on to the next key or value. NULL at the end of an object or a list. */
static json_t *take_value(struct scope *scope, struct bytes *rest) {
    json_error_t error;
    json_t *value = json_loadb((const char *)rest->data, rest->size,
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    if (value)
        *rest = bytes_after(*rest, (size_t)error.position);
    skip_any(rest, " \t\r\n,:");
    return json_owned(scope, value);
}

/* Moves from a container to one of its values. Returns where that member starts, or NULL. */
static const uint8_t *enter(struct scope *scope, struct bytes *rest, const char *step) {
    bool keyed = bytes_start_with(*rest, "{");
    if (!keyed && !bytes_start_with(*rest, "["))
        return NULL;
    *rest = bytes_after(*rest, 1);
    skip_any(rest, " \t\r\n");
    for (size_t index = 0;; index++) {
        const uint8_t *start = rest->data;
        const char *name =
            keyed ? json_string_value(take_value(scope, rest)) : scope_format(scope, "%zu", index);
        if (name && strcmp(name, step) == 0)
            return start;
        if (!name || !take_value(scope, rest))
            return NULL;
    }
}

int json_line(struct scope *scope, struct bytes text, const char *pointer) {
    struct bytes rest = text;
    skip_any(&rest, "\xef\xbb\xbf \t\r\n");
    char *steps = scope_format(scope, "%s", pointer);
    strsep(&steps, "/");
    const uint8_t *found = text.data;
    for (const uint8_t *next; steps && (next = enter(scope, &rest, strsep(&steps, "/")));)
        found = next;
    int line = 1;
    for (const uint8_t *at = text.data; at != found; at++)
        line += *at == '\n';
    return line;
}
