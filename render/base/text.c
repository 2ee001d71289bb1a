#include "render/base/text.h"

#include "render/base/geometry.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum {
    MOST_LISTED = 24,
    LONGEST_COMPARED = 128
};

void text_add(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    while (text->size + length >= text->capacity)
        text->data = scope_grow(text->scope, text->data, &text->capacity, 1);
    va_start(arguments, format);
    vsnprintf(text->data + text->size, length + 1, format, arguments);
    va_end(arguments);
    text->size += length;
}

void text_add_bytes(struct text *text, const void *data, size_t size) {
    while (text->size + size >= text->capacity)
        text->data = scope_grow(text->scope, text->data, &text->capacity, 1);
    *(char *)mempcpy(text->data + text->size, data, size) = '\0';
    text->size += size;
}

const char *text_string(const struct text *text) {
    return text->data ? text->data : "";
}

const char *text_as_utf8(struct scope *scope, const char *text, char mark) {
    uint8_t *copy = (uint8_t *)scope_format(scope, "%s", text), *end = copy + strlen(text);
    for (uint8_t *at = copy; (at = (uint8_t *)u8_check(at, (size_t)(end - at)));)
        *at = (uint8_t)mark;
    return (const char *)copy;
}

const char *template_fill(struct scope *scope, const char *template, const struct blank *blanks) {
    struct text text = {.scope = scope};
    for (const char *open = NULL; (open = strstr(template, "{{"));) {
        const char *name = scope_format(scope, "%.*s", (int)strcspn(open + 2, "}"), open + 2);
        const struct blank *blank = blanks;
        while (blank->name && strcmp(blank->name, name) != 0)
            blank++;
        if (!blank->name)
            fail(scope, ERROR_INTERNAL, "A template has no value for \"%s\".", name);
        text_add(&text, "%.*s%s", (int)(open - template), template, blank->value);
        template = open + strlen(name) + 4;
    }
    text_add(&text, "%s", template);
    return text_string(&text);
}

bool names_have(const struct names *names, const char *name) {
    vector_each (known, names)
        if (strcmp(*known, name) == 0)
            return true;
    return false;
}

void names_add(struct scope *scope, struct names *names, const char *name) {
    if (!names_have(names, name))
        vector_push(scope, names, name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(struct names *names) {
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
}

const char *names_join(struct scope *scope, const struct names *names) {
    struct text text = {.scope = scope};
    for (size_t i = 0; i < names->count && i < MOST_LISTED; i++)
        text_add(&text, "%s\"%s\"", i ? ", " : "", names->items[i]);
    if (names->count > MOST_LISTED)
        text_add(&text, " and %zu more", names->count - MOST_LISTED);
    return names->count ? text_string(&text) : "none";
}

/* Levenshtein's distance, blind to letter case. */
static int edit_distance(const char *a, const char *b) {
    int columns = (int)strnlen(b, LONGEST_COMPARED);
    int row[LONGEST_COMPARED + 1] = {0};
    for (int j = 0; j <= columns; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            int swapped = diagonal + (tolower((uint8_t)a[i]) != tolower((uint8_t)b[j - 1]));
            diagonal = row[j];
            row[j] = min_int(swapped, min_int(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

const char *names_nearest(const struct names *names, const char *typed) {
    const char *nearest = NULL;
    int limit = 2 + (int)strnlen(typed, LONGEST_COMPARED) / 4;
    vector_each (name, names) {
        int distance = edit_distance(typed, *name);
        if (distance < limit) {
            limit = distance;
            nearest = *name;
        }
    }
    return nearest;
}

const char *names_suggest(struct scope *scope, const struct names *names, const char *typed) {
    const char *nearest = typed ? names_nearest(names, typed) : NULL;
    return nearest ? scope_format(scope, " Did you mean \"%s\"?", nearest) : "";
}
