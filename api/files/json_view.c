#include "api/files/json_view.h"

#include "api/files/bytes.h"
#include "api/files/json.h"
#include "render/base/limits.h"
#include "render/base/table.h"

#include <stdlib.h>

enum {
    LONG_VALUE = 512, /* a shorter one is quicker to walk over than to look up */
    EXACT_DIGITS = 15,
    LONGEST_SHOWN = 60,
};

struct view_text {
    struct scope *scope; /* a value of the wrong type fails into it */
    const struct file *file;
    const uint8_t *end;
    struct table ends; /* of long lists and objects, by their starts */
};

static struct json_view remembered;

/* Each `past_` gives the end of what starts at `at`, or NULL if that is malformed. */

static inline bool is_at(const uint8_t *at, const uint8_t *end, char character) {
    return at < end && *at == (uint8_t)character;
}

static inline bool is_digit(uint8_t character) {
    return character >= '0' && character <= '9';
}

static inline const uint8_t *past_space(const uint8_t *at, const uint8_t *end) {
    while (at < end && *at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r'))
        at++;
    return at;
}

static inline const uint8_t *past_string(const uint8_t *at, const uint8_t *end) {
    for (at++; at < end && *at != '"'; at++)
        if (*at == '\\' && ++at == end)
            return NULL;
    return at < end ? at + 1 : NULL;
}

static inline const uint8_t *past_digits(const uint8_t *at, const uint8_t *end) {
    const uint8_t *start = at;
    while (at < end && is_digit(*at))
        at++;
    return at > start ? at : NULL;
}

static inline const uint8_t *past_number(const uint8_t *at, const uint8_t *end) {
    at = past_digits(at + (*at == '-'), end);
    if (at && is_at(at, end, '.'))
        at = past_digits(at + 1, end);
    if (at && at < end && (*at | ' ') == 'e')
        at = past_digits(at + 1 + (is_at(at + 1, end, '-') || is_at(at + 1, end, '+')), end);
    return at;
}

static inline const uint8_t *past_scalar(const uint8_t *at, const uint8_t *end) {
    if (*at == '"')
        return past_string(at, end);
    if (*at < 'a')
        return past_number(at, end);
    const char *word = *at == 't' ? "true" : *at == 'f' ? "false" : "null";
    return bytes_start_with((struct bytes){at, (size_t)(end - at)}, word) ? at + strlen(word)
                                                                          : NULL;
}

/* A key with its colon, and the space after that. */
static inline const uint8_t *past_key(const uint8_t *at, const uint8_t *end) {
    if (!is_at(at, end, '"') || !(at = past_string(at, end)))
        return NULL;
    at = past_space(at, end);
    return is_at(at, end, ':') ? past_space(at + 1, end) : NULL;
}

static inline bool is_container(const uint8_t *at) {
    return *at == '[' || *at == '{';
}

/* Notes the long ones in `ends`, unless that is NULL. */
static const uint8_t *past_container(const uint8_t *start, const uint8_t *end, struct table *ends,
                                     int64_t depth_left) {
    const char closer = *start == '{' ? '}' : ']';
    const uint8_t *at = past_space(start + 1, end);
    for (bool more = !is_at(at, end, closer); more;) {
        if (closer == '}')
            at = past_key(at, end);
        if (!at || at == end || !depth_left)
            return NULL;
        at =
            is_container(at) ? past_container(at, end, ends, depth_left - 1) : past_scalar(at, end);
        if (!at)
            return NULL;
        at = past_space(at, end);
        if ((more = is_at(at, end, ',')))
            at = past_space(at + 1, end);
    }
    if (!is_at(at, end, closer))
        return NULL;
    if (ends && at - start >= LONG_VALUE)
        table_set(ends, (uintptr_t)start, (void *)(at + 1));
    return at + 1;
}

static const uint8_t *start_of(struct bytes bytes) {
    size_t mark = bytes_start_with(bytes, "\xef\xbb\xbf") ? 3 : 0;
    return past_space(bytes.data + mark, bytes.data + bytes.size);
}

bool view_starts_object(struct bytes bytes) {
    return bytes.size && is_at(start_of(bytes), bytes.data + bytes.size, '{');
}

struct json_view view_peek(struct scope *scope, const struct file *file) {
    if (!view_starts_object(file->bytes))
        return (struct json_view){0};
    const uint8_t *start = start_of(file->bytes), *end = file->bytes.data + file->bytes.size;
    struct view_text *text = NEW(scope, struct view_text, 1);
    *text = (struct view_text){scope, file, end, {.scope = scope}};
    if (remembered.at == start && remembered.text->end == end) {
        text->ends = remembered.text->ends;
        return (struct json_view){text, start};
    }
    const uint8_t *past = past_container(start, end, &text->ends, limit_value(LIMIT_DEPTH));
    return (struct json_view){text, past && past_space(past, end) == end ? start : NULL};
}

static void forget(void *text) {
    if (remembered.text == text)
        remembered = (struct json_view){0};
}

void view_remember(struct scope *scope, const struct file *file) {
    struct json_view root = view_peek(scope, file);
    if (root.at && root.at != remembered.at) {
        remembered = root;
        scope_defer(scope, forget, (void *)root.text);
    }
}

struct json_view view_read(struct scope *scope, const struct file *file) {
    limit_check(scope, LIMIT_TEXT, (double)file->bytes.size, (struct place){.file = file->path});
    struct json_view root = view_peek(scope, file);
    if (root.at)
        return root;
    json_read(scope, file); /* fails with the cause, if the syntax or the depth is wrong */
    fail_at(scope, ERROR_BAD_JSON, (struct place){.file = file->path},
            "\"%s\" is not a JSON object. Save it from its editor again.", file->path);
}

/* From here on the text is known to be valid. */

static inline const uint8_t *past_value(struct json_view value) {
    const uint8_t *end = value.text->end;
    const uint8_t *at = is_container(value.at) ? table_get(&value.text->ends, (uintptr_t)value.at)
                                               : past_scalar(value.at, end);
    return at ? at : past_container(value.at, end, NULL, INT64_MAX);
}

struct bytes view_source(struct json_view value) {
    return (struct bytes){value.at, (size_t)(past_value(value) - value.at)};
}

struct bytes view_inner(struct json_view list) {
    return (struct bytes){list.at + 1, (size_t)(past_value(list) - list.at) - 2};
}

struct json_view view_next(struct json_view item) {
    const uint8_t *end = item.text->end, *at = past_space(past_value(item), end);
    return (struct json_view){item.text, is_at(at, end, ',') ? past_space(at + 1, end) : NULL};
}

static const uint8_t *before_space(const uint8_t *at) {
    while (*--at <= ' ')
        continue;
    return at;
}

/* Its key in quotes, if it has one. */
static const char *subject_of(struct json_view value) {
    if (value.at == start_of(value.text->file->bytes))
        return "The file";
    const uint8_t *colon = before_space(value.at), *start = value.text->file->bytes.data;
    if (*colon != ':')
        return "An item of this list";
    const uint8_t *last = before_space(colon), *first = memrchr(start, '"', (size_t)(last - start));
    return scope_format(value.text->scope, "\"%.*s\"",
                        (int)fmin((double)(last - first - 1), LONGEST_SHOWN),
                        (const char *)first + 1);
}

static noreturn void refuse(struct json_view value, enum error_code code, const char *expected) {
    struct scope *scope = value.text->scope;
    const char *found = *value.at == '{'   ? "an object"
                        : *value.at == '[' ? "a list"
                        : *value.at == 'n' ? "null"
                                           : view_text(scope, value);
    const char *quote = *value.at == '"' ? "\"" : "";
    fail_at(scope, code, view_place(value),
            "%s is %s%.*s%s. Make it %s, or save the file from its editor again.",
            subject_of(value), quote, LONGEST_SHOWN, found, quote, expected);
}

/* False if it is absent. */
static inline bool expect(struct json_view value, char opener, const char *expected) {
    if (value.at && *value.at != (uint8_t)opener)
        refuse(value, ERROR_WRONG_TYPE, expected);
    return value.at;
}

static struct json_view inside(struct json_view container) {
    const uint8_t *at = past_space(container.at + 1, container.text->end);
    return (struct json_view){container.text, *at == ']' || *at == '}' ? NULL : at};
}

struct json_view view_first(struct json_view list) {
    return expect(list, '[', "a list") ? inside(list) : list;
}

struct json_view view_value(struct json_view key) {
    return (struct json_view){key.text, key.at ? past_key(key.at, key.text->end) : NULL};
}

struct json_view view_first_key(struct json_view object) {
    return expect(object, '{', "an object") ? inside(object) : object;
}

bool view_is(struct json_view value, const char *string) {
    if (!expect(value, '"', "a string"))
        return false;
    const uint8_t *at = value.at + 1;
    for (; *string && *at == (uint8_t)*string && *at != '"'; at++)
        string++;
    return !*string && *at == '"';
}

void view_keys(struct json_view object, size_t count, const char *const *keys,
               struct json_view *values) {
    memset(values, 0, count * sizeof *values);
    size_t left = count;
    for (struct json_view key = view_first_key(object); key.at;) {
        struct json_view value = view_value(key);
        if (!value.at)
            return;
        for (size_t i = 0; i < count; i++)
            if (view_is(key, keys[i]) && !values[i].at) {
                values[i] = value;
                if (!--left)
                    return;
            }
        key = view_next(value);
    }
}

struct json_view view_key(struct json_view object, const char *key) {
    struct json_view value;
    view_keys(object, 1, &key, &value);
    return value;
}

struct json_view view_optional(struct json_view object, const char *key) {
    struct json_view value = view_key(object, key);
    return value.at && *value.at == 'n' ? (struct json_view){0} : value;
}

/* Where the number starts, be it in quotes. */
static const uint8_t *number_in(struct json_view value) {
    if (is_digit(*value.at) || *value.at == '-')
        return value.at;
    const uint8_t *past = *value.at == '"' ? past_number(value.at + 1, value.text->end) : NULL;
    if (!past || *past != '"')
        refuse(value, ERROR_WRONG_TYPE, "a number");
    return value.at + 1;
}

double view_number(struct json_view value, double fallback) {
    if (!value.at)
        return fallback;
    const uint8_t *start = number_in(value), *digits = start + (*start == '-'), *at = digits;
    int64_t whole = 0;
    while (is_digit(*at) && at - digits < EXACT_DIGITS)
        whole = whole * 10 + (*at++ - '0');
    if (is_digit(*at) || *at == '.' || (*at | ' ') == 'e')
        return clamp(strtod((const char *)start, NULL), -1e15, 1e15);
    return (double)(digits == start ? whole : -whole);
}

void view_numbers(struct json_view list, size_t count, double *numbers) {
    size_t i = 0;
    for (struct json_view item = view_first(list); item.at && i < count;
         item = view_next(item), i++)
        numbers[i] = view_number(item, numbers[i]);
}

bool view_flag(struct json_view value, bool fallback) {
    if (!value.at)
        return fallback;
    bool quoted = *value.at == '"' && (view_is(value, "true") || view_is(value, "false"));
    if (value.at[quoted] != 't' && value.at[quoted] != 'f')
        refuse(value, ERROR_WRONG_TYPE, "true or false");
    return value.at[quoted] == 't';
}

int view_choice(struct json_view value, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (!value.at || view_is(value, choices[i]))
            return i;
    struct scope *scope = value.text->scope;
    struct names names = {0};
    for (; *choices; choices++)
        vector_push(scope, &names, *choices);
    refuse(value, ERROR_BAD_VALUE, scope_format(scope, "one of %s", names_join(scope, &names)));
}

const char *view_string(struct scope *scope, struct json_view value, const char *fallback) {
    if (!expect(value, '"', "a string"))
        return fallback;
    size_t size = (size_t)(past_string(value.at, value.text->end) - value.at);
    json_t *string = json_loadb((const char *)value.at, size, JSON_DECODE_ANY, NULL);
    if (!string)
        fail_at(scope, ERROR_BAD_JSON, view_place(value),
                "A string here is not valid JSON in UTF-8. Save the file from its editor again.");
    const char *copy = scope_copy(scope, json_string_value(string), json_string_length(string) + 1);
    json_decref(string);
    return copy;
}

const char *view_text(struct scope *scope, struct json_view value) {
    if (!value.at || is_container(value.at) || *value.at == 'n')
        return NULL;
    if (*value.at == '"')
        return view_string(scope, value, NULL);
    return scope_format(scope, "%.*s", (int)(past_scalar(value.at, value.text->end) - value.at),
                        (const char *)value.at);
}

struct place view_place(struct json_view value) {
    if (!value.at)
        return (struct place){0};
    struct place place = {.file = value.text->file->path, .line = 1};
    for (const uint8_t *at = value.text->file->bytes.data; at < value.at; at++)
        place.line += *at == '\n';
    return place;
}

static struct json_view item_at(struct json_view list, size_t index) {
    struct json_view item = view_first(list);
    while (item.at && index--)
        item = view_next(item);
    return item;
}

int json_line(struct scope *scope, struct bytes text, const char *pointer) {
    struct file file = {.bytes = text};
    struct json_view found = view_peek(scope, &file), value = found;
    char *steps = scope_format(scope, "%s", pointer);
    strsep(&steps, "/");
    while (steps && value.at && is_container(value.at)) {
        const char *step = strsep(&steps, "/");
        value =
            view_is_object(value) ? view_key(value, step) : item_at(value, strtoul(step, NULL, 10));
        found = view_or(value, found);
    }
    return max_int(view_place(found).line, 1);
}
