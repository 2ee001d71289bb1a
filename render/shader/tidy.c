#include "render/shader/tidy.h"

#include "render/base/text.h"
#include "render/shader/glsl.h"

#include <stdio.h>
#include <string.h>

enum condition {
    CONDITION_FALSE,
    CONDITION_TRUE,
    CONDITION_OPEN, /* left to the compiler */
};

static enum condition condition_of(struct scope *scope, const char *line, const char *defines) {
    char directive[8] = "", name[48] = "", rest[2] = "";
    if (!defines || sscanf(line, " #%7s %47[A-Za-z0-9_] %1[^/]", directive, name, rest) != 2 ||
        (strncmp(name, "WITH_", 5) != 0 && strncmp(name, "FIELD_", 6) != 0 &&
         strcmp(name, "TILEABLE") != 0 && strcmp(name, "WRAPS") != 0))
        return CONDITION_OPEN;
    bool is_one = strstr(defines, scope_format(scope, " %s 1\n", name));
    bool is_defined = strstr(defines, scope_format(scope, " %s ", name)) ||
                      strstr(defines, scope_format(scope, " %s\n", name));
    return strcmp(directive, "if") == 0 ? is_one : is_defined == (strcmp(directive, "ifdef") == 0);
}

static const char *settle_conditions(struct scope *scope, const char *source, const char *defines) {
    struct text text = {.scope = scope};
    VECTOR(enum condition) open = {0};
    for (char *rest = scope_format(scope, "%s", source), *line; (line = strsep(&rest, "\n"));) {
        char word[8] = "";
        (void)sscanf(line, " # %7[a-z]", word);
        if (strncmp(word, "if", 2) == 0)
            vector_push(scope, &open, condition_of(scope, line, defines));
        enum condition *inner =
            open.count ? &open.items[open.count - 1] : &(enum condition){CONDITION_OPEN};
        bool is_branch =
            strncmp(word, "if", 2) == 0 || strcmp(word, "else") == 0 || strcmp(word, "endif") == 0;
        bool is_kept = strcmp(word, "line") != 0 && !(is_branch && *inner != CONDITION_OPEN);
        if (strcmp(word, "else") == 0 && *inner != CONDITION_OPEN)
            *inner = *inner == CONDITION_FALSE ? CONDITION_TRUE : CONDITION_FALSE;
        vector_each (condition, &open)
            is_kept &= *condition != CONDITION_FALSE;
        if (is_kept)
            text_add(&text, "%s\n", line);
        open.count -= open.count && strcmp(word, "endif") == 0;
    }
    return text_string(&text);
}

static const char *without_blank_runs(struct scope *scope, const char *text) {
    char *plain = NEW(scope, char, strlen(text) + 1), *end = plain;
    for (text += strspn(text, "\n"); *text; text++)
        if (strncmp(text, "\n\n\n", 3) != 0)
            *end++ = *text;
    return plain;
}

struct tidied source_tidy(struct scope *scope, const char *source, const char *defines,
                          const char *user) {
    /* #elif is left to the compiler, with all the other conditions. */
    bool has_chains = strstr(source, "#elif");
    struct glsl glsl =
        glsl_scan(scope, settle_conditions(scope, source, has_chains ? NULL : defines), 1);
    struct table names = glsl_reach(scope, &glsl, user);
    struct text text = {.scope = scope};
    for (char *rest = scope_format(scope, "%s", defines), *line; *(line = strsep(&rest, "\n"));) {
        const char *name = line + strlen("#define ");
        if (table_get(&names, glsl_name(name, strcspn(name, " "))))
            text_add(&text, "%s\n", line);
    }
    vector_each (declaration, &glsl.declarations)
        if (declaration->is_reached)
            text_add(&text, "%.*s", (int)(declaration->end->space - declaration->first->space),
                     declaration->first->space);
    return (struct tidied){without_blank_runs(scope, text_string(&text)), names};
}
