#include "api/files/glob.h"

#include "render/base/text.h"

#include <stdint.h>
#include <string.h>

static struct names steps_of(struct scope *scope, const char *path) {
    struct names steps = {0};
    char *rest = scope_format(scope, "%s", path);
    for (const char *step; (step = strsep(&rest, "/"));)
        if (*step && strcmp(step, ".") != 0)
            vector_push(scope, &steps, step);
    return steps;
}

/* One character's UTF-8 bytes as a number, which sorts as its code point does. */
static uint32_t take_character(const char **text) {
    uint32_t bytes = (uint8_t) * (*text)++;
    while (bytes >= 0xc0 && (**text & 0xc0) == 0x80)
        bytes = bytes << 8 | (uint8_t) * (*text)++;
    return bytes;
}

static uint32_t take_literal(const char **pattern) {
    *pattern += **pattern == '\\' && (*pattern)[1];
    return take_character(pattern);
}

/* Takes a ?, a set or a literal off the pattern. A [ that is never closed is a literal. */
static bool take_match(const char **pattern, uint32_t character) {
    const char *at = *pattern + 1;
    if (**pattern == '?') {
        *pattern = at;
        return true;
    }
    if (**pattern == '[') {
        bool negated = *at == '!' || *at == '^', found = false;
        for (at += negated; *at;) {
            uint32_t low = take_literal(&at), high = low;
            if (*at == '-' && at[1] && at[1] != ']') {
                at++;
                high = take_literal(&at);
            }
            found |= low <= character && character <= high;
            if (*at == ']') {
                *pattern = at + 1;
                return found != negated;
            }
        }
    }
    return take_literal(pattern) == character;
}

/* Not fnmatch, since glibc's also tries byte by byte, even in a UTF-8 locale. */
static bool step_matches(const char *pattern, const char *name) {
    if (strcmp(pattern, name) == 0)
        return true;
    const char *resume = NULL, *taken = name;
    while (*name) {
        if (*pattern == '*') {
            resume = ++pattern;
            taken = name;
        } else if (!*pattern || !take_match(&pattern, take_character(&name))) {
            if (!resume)
                return false;
            take_character(&taken);
            pattern = resume;
            name = taken;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* Only the last ** ever needs to take more, so the time is at most the product of the lengths. */
static bool steps_match(struct names pattern, struct names path) {
    size_t at = 0, step = 0, resume = 0, taken = 0;
    while (at < pattern.count) {
        if (strcmp(pattern.items[at], "**") == 0) {
            resume = ++at;
            taken = step;
        } else if (step < path.count && step_matches(pattern.items[at], path.items[step])) {
            at++;
            step++;
        } else if (resume && taken < path.count) {
            at = resume;
            step = ++taken;
        } else {
            return false;
        }
    }
    return true;
}

/* A project may have an entry for each map, and nearly all differ in a plain character. */
static bool starts_apart(const char *pattern, const char *path) {
    size_t plain = strcspn(pattern, "*?[\\."), same = 0;
    while (same < plain && pattern[same] == path[same])
        same++;
    return same < plain && pattern[same] != '/' && *path != '/';
}

bool glob_matches(struct scope *scope, const char *pattern, const char *path) {
    if (starts_apart(pattern, path))
        return false;
    struct scope *scratch = scope_create_child(scope);
    bool matches = steps_match(steps_of(scratch, pattern), steps_of(scratch, path));
    scope_destroy(scratch);
    return matches;
}

const char *glob_literal(struct scope *scope, const char *pattern) {
    char *path = NEW(scope, char, strlen(pattern) + 1), *end = path;
    for (const char *at = pattern; *at; at++) {
        if (strchr("*?[", *at))
            return NULL;
        at += *at == '\\' && at[1];
        *end++ = *at;
    }
    return path;
}
