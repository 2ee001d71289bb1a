#include "api/scene/parts.h"

#include "api/files/bytes.h"
#include "api/files/json.h"
#include "render/base/limits.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum {
    STEP_BYTES = 448 /* an object with one member */
};

struct setter {
    struct scope *scope;
    const struct override *override;
    json_t *value;
    double value_memory, *memory;
};

static noreturn void refuse(const struct setter *setter, const char *why) {
    fail(setter->scope, ERROR_BAD_VALUE, "The override \"%s\" cannot be applied: %s.",
         setter->override->path, why);
}

static bool starts_with_index(const char *path) {
    size_t digits = strspn(path, "0123456789");
    return digits && digits == strcspn(path, ".");
}

/* What the rest of a path can be set in, given what stands there now. A new reference. */
static json_t *container_for(json_t *present, const char *key, const char *rest) {
    if (json_is_object(present) && starts_with_index(rest))
        return json_pack("[O]", present); /* one body or selector, short for a list of them */
    if (json_is_object(present) || json_is_array(present))
        return json_incref(present);
    if (json_is_string(present) && strcmp(key, "tilemap") == 0)
        return json_pack("{s:O}", "file", present);
    return starts_with_index(rest) ? json_array() : json_object();
}

static void set_within(const struct setter *setter, json_t *container, const char *path) {
    bool is_list = json_is_array(container);
    if (is_list && !starts_with_index(path)) {
        if (!json_array_size(container))
            refuse(setter, "it names a key in an empty list; add an item by its number, from 0");
        json_each (item, container) {
            if (!json_is_object(item))
                refuse(setter,
                       "it names a key in a list of values; pick one by its number, from 0");
            set_within(setter, item, path);
        }
        return;
    }
    /* The keys of `files` are paths, with dots of their own. */
    size_t length =
        strncmp(setter->override->path, "files.", 6) == 0 && path != setter->override->path
            ? strlen(path)
            : strcspn(path, ".");
    /* A path through a list makes a copy for each item. */
    *setter->memory +=
        STEP_BYTES + 2.0 * (double)length + (path[length] ? 0 : setter->value_memory);
    limit_check(setter->scope, LIMIT_TREE, *setter->memory, (struct place){0});
    const char *key = scope_format(setter->scope, "%.*s", (int)length, path);
    const char *rest = path[length] ? path + length + 1 : NULL;
    size_t index = strtoul(key, NULL, 10);
    if (!length)
        refuse(setter, "a part of its path is empty; write it like water.shore.reach");
    if (is_list && index > json_array_size(container))
        refuse(setter, "it skips an item of a list; the first is number 0");

    json_t *present = is_list ? json_array_get(container, index) : json_object_get(container, key);
    json_t *next = rest ? container_for(present, key, rest) : json_deep_copy(setter->value);
    if (!is_list)
        json_object_set_new(container, key, next);
    else if (present)
        json_array_set_new(container, index, next);
    else
        json_array_append_new(container, next);
    if (rest)
        set_within(setter, next, rest);
}

static bool is_text(const char *text) {
    return !u8_check((const uint8_t *)text, strlen(text));
}

void override_apply(struct scope *scope, json_t *scene, const struct override *override,
                    double *memory) {
    struct bytes text = bytes_of(override->value);
    struct setter setter = {scope, override, .memory = memory};
    if (!is_text(override->path) || !is_text(override->value))
        refuse(&setter, "it is not UTF-8");
    int depth = 1;
    for (const char *at = override->path; *at; at++)
        depth += *at == '.';
    limit_check(scope, LIMIT_DEPTH, depth + json_nesting(text).depth, (struct place){0});
    size_t allocated = json_allocated();
    json_t *value = json_parse(scope, text, JSON_REJECT_DUPLICATES, NULL);
    setter.value = value ? value : json_owned(scope, json_string(override->value));
    setter.value_memory = (double)(json_allocated() - allocated);
    limit_check(scope, LIMIT_TREE, *memory += setter.value_memory, (struct place){0});
    double before = *memory;
    set_within(&setter, scene, override->path);
    scope_charge(scope, (size_t)(*memory - before));
}
