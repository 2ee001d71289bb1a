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

/* The type of scalar that a token names, if this declaration gives it one; or NULL. */
static const char *scalar_type(const struct declaration *declaration, const struct token *name) {
    static const char *const types[] = {"float", "int", "uint", "bool"};
    for (const struct token *token = name - 1; name->name && token > declaration->first; token--)
        for (size_t i = 0; token->name == name->name && i < COUNT(types); i++)
            if (token_is(token - 1, types[i]))
                return types[i];
    return NULL;
}

/* What to write before and after each token of a declaration. */
struct additions {
    const char **before, **after;
};

static void wrap(struct scope *scope, struct additions *additions, ptrdiff_t first, ptrdiff_t last,
                 const char *type) {
    const char *before = additions->before[first], *after = additions->after[last];
    additions->before[first] = scope_format(scope, "%s%s(", before ? before : "", type);
    additions->after[last] = scope_format(scope, "%s)", after ? after : "");
}

/* Makes `vec2(x, y)` of ints `vec2(float(x), float(y))`, and `mat2(a, b, c, d)` two `vec2`s. */
static void fix_constructor(struct scope *scope, const struct declaration *declaration,
                            const struct token *type, struct additions *additions) {
    const struct token *starts[17] = {type + 2}, *token = type + 2;
    int count = 0, size = type->text[type->size - 1] - '0';
    for (int depth = 0; token < declaration->end && depth >= 0 && count < 16; token++) {
        depth += token_nesting(token);
        if (depth < 0 || (!depth && token_is(token, ",")))
            starts[++count] = token + 1;
    }
    const char *scalar = *type->text == 'i' ? "int" : *type->text == 'u' ? "uint" : "float";
    for (int i = 0; i < count; i++) {
        const char *own = scalar_type(declaration, starts[i] + token_is(starts[i], "-"));
        ptrdiff_t first = starts[i] - declaration->first;
        if (*type->text == 'm' && count == size * size && i % size == 0)
            wrap(scope, additions, first, starts[i + size] - 2 - declaration->first,
                 scope_format(scope, "vec%d", size));
        bool is_scalar = count == size || starts[i + 1] == starts[i] + 2;
        if (*type->text != 'm' && is_scalar && own && strcmp(own, scalar) != 0)
            wrap(scope, additions, first, starts[i + 1] - 2 - declaration->first, scalar);
    }
}

static bool is_constructor(const struct token *token) {
    const char *word = token->text + (*token->text == 'i' || *token->text == 'u');
    return token->name && word + 4 == token->text + token->size && strchr("234", word[3]) &&
           (strncmp(word, "vec", 3) == 0 || strncmp(word, "mat", 3) == 0) &&
           token_is(token + 1, "(");
}

static void add_declaration(struct text *text, const struct declaration *declaration,
                            const struct tidy_options *options) {
    size_t count = (size_t)(declaration->end - declaration->first);
    struct additions additions = {NEW(text->scope, const char *, count),
                                  NEW(text->scope, const char *, count)};
    const char *built_in = scope_format(text->scope, " %s ", options->built_in);
    for (size_t i = 0; i < count; i++) {
        const struct token *token = declaration->first + i;
        if (options->strict_constructors && is_constructor(token))
            fix_constructor(text->scope, declaration, token, &additions);
        bool is_taken = token->name && strstr(built_in, scope_format(text->scope, " %.*s ",
                                                                     token->size, token->text));
        text_add(text, "%.*s%s%.*s%s%s", (int)(token->text - token->space), token->space,
                 additions.before[i] ? additions.before[i] : "", token->size, token->text,
                 is_taken ? "_" : "", additions.after[i] ? additions.after[i] : "");
    }
}

static const char *without_blank_runs(struct scope *scope, const char *text) {
    char *plain = NEW(scope, char, strlen(text) + 1), *end = plain;
    for (text += strspn(text, "\n"); *text; text++)
        if (strncmp(text, "\n\n\n", 3) != 0)
            *end++ = *text;
    return plain;
}

struct tidied source_tidy(struct scope *scope, const char *source,
                          const struct tidy_options *options) {
    /* #elif is left to the compiler, with all the other conditions. */
    bool has_chains = strstr(source, "#elif");
    struct glsl glsl =
        glsl_scan(scope, settle_conditions(scope, source, has_chains ? NULL : options->defines), 1);
    struct table names = glsl_reach(scope, &glsl, options->user);
    struct text text = {.scope = scope};
    for (char *rest = scope_format(scope, "%s", options->defines), *line;
         *(line = strsep(&rest, "\n"));) {
        const char *name = line + strlen("#define ");
        if (table_get(&names, glsl_name(name, strcspn(name, " "))))
            text_add(&text, "%s\n", line);
    }
    vector_each (declaration, &glsl.declarations)
        if (declaration->is_reached)
            add_declaration(&text, declaration, options);
    return (struct tidied){without_blank_runs(scope, text_string(&text)), names};
}
