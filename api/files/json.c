#include "api/files/json.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"
#include "render/base/memory.h"

#include <float.h>
#include <stdlib.h>
#include <strings.h>

static const char ends_early[] = "It ends too early. Close every quote, bracket and brace.";

static _Thread_local size_t allocated;

static void *counted_malloc(size_t size) {
    void *memory = malloc(size);
    if (!memory)
        memory_exhausted();
    /* With a 64-bit malloc's header and rounding, so that a limit is the same under any malloc. */
    allocated += size < 24 ? 32 : (size + 23) / 16 * 16;
    return memory;
}

__attribute__((constructor)) static void count_allocations(void) {
    json_set_alloc_funcs(counted_malloc, free);
}

size_t json_allocated(void) {
    return allocated;
}

static void release(void *value) {
    json_decref(value);
}

json_t *json_owned(struct scope *scope, json_t *value) {
    scope_defer(scope, release, value);
    return value;
}

static struct bytes without_byte_order_mark(struct bytes bytes) {
    return bytes_start_with(bytes, "\xef\xbb\xbf") ? bytes_after(bytes, 3) : bytes;
}

static bool is_one_of(uint8_t character, const char *set) {
    return character && strchr(set, character);
}

/* Where the last character before `end` that is not white space ends; 0 if there is none. */
static size_t trim_end(struct bytes text, size_t end) {
    while (end && is_one_of(text.data[end - 1], " \t\r\n"))
        end--;
    return end;
}

/* jansson names the token that it stopped after. This names the usual slips behind that. */
static const char *likely_cause(struct bytes text, const json_error_t *error) {
    if (!trim_end(text, text.size))
        return "It is empty. Write an object, in { and }.";
    if (bytes_start_with(text, "\xff\xfe") || bytes_start_with(text, "\xfe\xff") ||
        (text.size > 1 && !text.data[0] != !text.data[1]))
        return "It is UTF-16. Save it as UTF-8.";
    if (json_error_code(error) == json_error_invalid_utf8)
        return "It is not UTF-8 text. Save it as UTF-8.";
    if (json_error_code(error) == json_error_premature_end_of_input)
        return ends_early;
    if (error->position <= 0 || (size_t)error->position > text.size)
        return NULL;
    if (strstr(error->text, "invalid escape"))
        return "A backslash starts an escape. Write paths with /, or double the backslash.";
    size_t last = (size_t)error->position - 1, before = trim_end(text, last);
    if (is_one_of(text.data[last], "/#"))
        return "JSON has no comments. Take the comment out.";
    if (text.data[last] == '\'')
        return "JSON has no single quotes. Use double quotes.";
    if (is_one_of(text.data[last], "]}") && before && text.data[before - 1] == ',')
        return "A comma follows the last item. Take it out.";
    if (strstr(error->text, "“") || strstr(error->text, "‘"))
        return "It has typographic quotes. Use plain double quotes.";
    if (strstr(error->text, "\xc2\xa0"))
        return "It has a no-break space. Use plain spaces.";
    if (bytes_start_with(text, "```"))
        return "It is inside a Markdown fence. Take out the lines with ```.";
    if (text.data[0] == '@')
        return "It starts with @. To send a file, use curl -d @FILE or --data-binary @FILE.";
    return NULL;
}

struct json_nesting json_nesting(struct bytes text) {
    struct json_nesting nesting = {0};
    int depth = 0, line = 1;
    bool quoted = false;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t character = text.data[at];
        line += character == '\n';
        quoted ^= character == '"';
        if (quoted)
            at += character == '\\';
        else if (character == ']' || character == '}')
            depth--;
        else if ((character == '[' || character == '{') && ++depth > nesting.depth)
            nesting = (struct json_nesting){depth, line};
    }
    nesting.unclosed = depth > 0 || quoted;
    return nesting;
}

struct source {
    struct bytes rest;
    size_t most_allocated;
};

/* The input ends at the limit, because jansson does not check every allocation for failure. */
static size_t read_source(void *buffer, size_t size, void *context) {
    struct source *source = context;
    if (!source->rest.size || allocated > source->most_allocated)
        return 0;
    size = size < source->rest.size ? size : source->rest.size;
    memcpy(buffer, source->rest.data, size);
    source->rest = bytes_after(source->rest, size);
    return size;
}

json_t *json_parse(struct scope *scope, struct bytes text, size_t flags, json_error_t *error) {
    size_t before = allocated;
    struct source source = {text, before + (size_t)limit_value(LIMIT_TREE)};
    json_t *value = json_load_callback(read_source, &source, flags | JSON_DECODE_ANY, error);
    if (value)
        scope_charge(scope, allocated - before);
    json_owned(scope, value);
    return allocated > source.most_allocated ? NULL : value;
}

json_t *json_peek(struct scope *scope, struct bytes bytes) {
    if (bytes.size > (size_t)limit_value(LIMIT_TEXT))
        return NULL;
    return json_parse(scope, without_byte_order_mark(bytes), 0, NULL);
}

json_t *json_read(struct scope *scope, const struct file *file) {
    struct place place = {.file = file->path};
    limit_check(scope, LIMIT_TEXT, (double)file->bytes.size, place);
    struct bytes text = without_byte_order_mark(file->bytes);
    struct json_nesting nesting = json_nesting(text);
    limit_check(scope, LIMIT_DEPTH, nesting.depth,
                (struct place){file->path, nesting.deepest_line});
    json_error_t error;
    size_t before = allocated;
    json_t *value = json_parse(scope, text, JSON_REJECT_DUPLICATES, &error);
    if (value)
        return value;
    double memory = (double)(allocated - before);
    /* A large map is parsed here only to say what is wrong with it, which is not its size. */
    if (nesting.unclosed && memory > (double)limit_value(LIMIT_TREE))
        fail_at(scope, ERROR_BAD_JSON, place, "This is not valid JSON. %s", ends_early);
    limit_check(scope, LIMIT_TREE, memory, place);
    place.line = max_int(error.line, 1);
    if (json_error_code(&error) == json_error_duplicate_key)
        fail_at(scope, ERROR_REPEATED_KEY, place,
                "A key appears twice in one object (%s). Keep one of the two.", error.text);
    const char *cause = likely_cause(text, &error);
    if (cause)
        fail_at(scope, ERROR_BAD_JSON, place, "This is not valid JSON. %s", cause);
    fail_at(scope, ERROR_BAD_JSON, place,
            "This is not valid JSON: %s. Correct it at column %d or just before.", error.text,
            error.column);
}

const char *json_text(struct scope *scope, const json_t *json, size_t flags) {
    char *text = json_dumps(json, flags | JSON_ENCODE_ANY);
    if (!text)
        fail(scope, ERROR_INTERNAL, "jansson could not write JSON.");
    scope_defer(scope, free, text);
    return text;
}

json_t *json_name(struct scope *scope, const char *name, enum error_code code) {
    json_t *string = json_owned(scope, json_string(name));
    if (!string)
        fail_at(scope, code, (struct place){.file = name},
                "The name is not UTF-8. Rename the file.");
    return string;
}

/* 17 digits are always enough, but would spell 0.1 as 0.10000000000000001. */
const char *json_write(struct scope *scope, const json_t *json) {
    const char *text = json_text(scope, json, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG));
    if (!json_equal(json_peek(scope, bytes_of(text)), json))
        text = json_text(scope, json, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DECIMAL_DIG));
    return scope_format(scope, "%s\n", text);
}

struct bytes data_url_read(struct scope *scope, const char *url, struct place place) {
    static const char marker[] = ";base64";
    const ptrdiff_t length = sizeof marker - 1;
    const char *comma = strchr(url, ',');
    if (strncasecmp(url, "data:", strlen("data:")) != 0 || !comma)
        fail_at(scope, ERROR_BAD_VALUE, place,
                "This is not a data URL. Write \"data:image/png;base64,\" and then the file in "
                "base64.");
    if (comma - url < length || strncasecmp(comma - length, marker, (size_t)length) != 0)
        return percent_read(scope, bytes_of(comma + 1));
    struct bytes bytes;
    if (!base64_read(scope, bytes_of(comma + 1), &bytes))
        fail_at(scope, ERROR_BAD_VALUE, place,
                "The base64 in this data URL is damaged or cut off. Encode the file again, as "
                "with \"base64 -w0 FILE\".");
    return bytes;
}
