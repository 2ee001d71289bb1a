#include "render/shader/glsl.h"

#include <ctype.h>
#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

uint64_t glsl_name(const char *text, size_t size) {
    uint64_t name = 0;
    for (size_t i = 0; i < size; i++)
        name = (name + (uint8_t)text[i]) * 0x9e3779b97f4a7c15U;
    return name;
}

bool token_is(const struct token *token, const char *text) {
    return strncmp(token->text, text, (size_t)token->size) == 0 && !text[token->size];
}

int token_nesting(const struct token *token) {
    if (token->size != 1 || token->in_directive)
        return 0;
    return (strchr("([{", *token->text) != NULL) - (strchr(")]}", *token->text) != NULL);
}

static const char *skip_space(const char *at) {
    for (;; at++) {
        const char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (close)
            at = close + 1;
        else if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n") - 1;
        else if (!isspace((uint8_t)*at) && strncmp(at, "\\\n", 2) != 0)
            return at;
    }
}

static struct token token_after(struct token last) {
    struct token token = last;
    token.space = last.text + last.size;
    token.text = skip_space(token.space);
    for (const char *at = token.space; at < token.text; at++) {
        token.line += *at == '\n';
        token.in_directive &= *at != '\n' || at[-1] == '\\';
    }
    token.in_directive |= *token.text == '#';
    size_t size = strspn(token.text, WORD_CHARACTERS);
    token.name = isdigit((uint8_t)*token.text) ? 0 : glsl_name(token.text, size);
    token.size = size ? (int)size : *token.text != 0;
    return token;
}

static struct declaration declaration_at(struct token *first) {
    static const char *const fixed[] = {"const", "struct", "uniform", "precision", ";"};
    struct declaration found = {DECLARATION_VARIABLE, first, first + 1};
    if (first->in_directive) {
        while (found.end->size && found.end->in_directive && !token_is(found.end, "#"))
            found.end++;
        return (struct declaration){DECLARATION_DIRECTIVE, first, found.end};
    }
    for (size_t i = 0; i < COUNT(fixed); i++)
        found.kind = token_is(first, fixed[i]) ? DECLARATION_OTHER : found.kind;
    bool has_value = false;
    int depth = 0;
    for (struct token *token = first; token->size; token++) {
        found.end = token + 1;
        has_value |= token_is(token, "=");
        if (found.kind == DECLARATION_VARIABLE && !has_value && token_is(token, "("))
            found = (struct declaration){DECLARATION_FUNCTION, first, found.end, token - 1};
        depth += token_nesting(token);
        if (depth <= 0 && (token_is(token, ";") || (found.name && token_is(token, "}"))))
            break;
    }
    return found;
}

struct glsl glsl_scan(struct scope *scope, const char *text, int line) {
    struct glsl glsl = {0};
    struct token token = {text, text, .line = line};
    vector_push(scope, &glsl.tokens, token);
    do {
        token = token_after(token);
        vector_push(scope, &glsl.tokens, token);
    } while (token.size);
    for (struct token *at = glsl.tokens.items + 1; at->size;) {
        struct declaration declaration = declaration_at(at);
        vector_push(scope, &glsl.declarations, declaration);
        at = declaration.end;
    }
    return glsl;
}

struct token *declaration_next_name(const struct declaration *declaration, struct token *last) {
    struct token *first = declaration->first;
    if (declaration->kind == DECLARATION_DIRECTIVE)
        return !last && token_is(first + 1, "define") ? first + 2 : NULL;
    if (declaration->name)
        return last ? NULL : declaration->name;
    int depth = 0;
    for (struct token *token = last ? last + 1 : first; token < declaration->end; token++) {
        if (!depth && token->name && strchr("=[,;{", *token[1].text))
            return token;
        depth += token_nesting(token);
    }
    return NULL;
}

/* The first token at this one's depth that is one of `marks`, or else the bracket that closes. */
static const struct token *next_mark(const struct token *token, const char *marks) {
    for (int depth = 0; token->size; token++) {
        depth += token_nesting(token);
        if (depth < 0 || (!depth && strchr(marks, *token->text)))
            break;
    }
    return token;
}

static bool follows_type(const struct token *token) {
    return token[-1].name && !token[-1].in_directive && !token_is(token - 1, "return") &&
           !token_is(token - 1, "else") && !token_is(token - 1, "do");
}

/* `listed` keeps the place of the `b` of `float a, b;`. */
static bool is_declared(const struct token *token, const struct token **listed) {
    if (!token->name || token->in_directive || !strchr("=,;)[:", *token[1].text) ||
        token_is(token - 1, "case") || !(token == *listed || follows_type(token)))
        return false;
    const struct token *end = next_mark(token, ",;");
    *listed = token_is(end, ",") ? end + 1 : NULL;
    return true;
}

/* Its block's end; or, for a parameter or a loop's counter, that of the body which follows. */
static const struct token *scope_end(const struct token *name) {
    const struct token *end = next_mark(name, "");
    if (!token_is(end, ")"))
        return end;
    do
        end = next_mark(end + 1, ";}");
    while (end->size && token_is(end + 1, "else"));
    return end;
}

struct variables glsl_variables(struct scope *scope, struct token *first, const struct token *end) {
    struct variables variables = {0};
    const struct token *listed = NULL, *members_end = first;
    int depth = 0;
    for (struct token *token = first; token < end; token++) {
        depth += token_nesting(token);
        if (token_is(token, "struct"))
            members_end = next_mark(token, "}");
        if (!is_declared(token, &listed))
            continue;
        const struct token *last = depth ? scope_end(token) : end;
        vector_push(scope, &variables,
                    {token, next_mark(token, ",;"), last < end ? last : end,
                     token < members_end ? VARIABLE_MEMBER
                     : depth             ? VARIABLE_LOCAL
                                         : VARIABLE_GLOBAL});
    }
    return variables;
}

static bool declares_any(const struct declaration *declaration, const struct table *names) {
    for (struct token *at = NULL; (at = declaration_next_name(declaration, at));)
        if (table_get(names, at->name))
            return true;
    return declaration->kind == DECLARATION_DIRECTIVE;
}

static void add_names(struct table *names, struct token *first, const struct token *end) {
    for (struct token *token = first; token < end; token++)
        if (token->name && !token_is(token - 1, "."))
            table_set(names, token->name, token);
}

struct table glsl_reach(struct scope *scope, struct glsl *glsl, const char *user) {
    struct table names = {.scope = scope};
    struct glsl roots = glsl_scan(scope, user, 1);
    add_names(&names, roots.tokens.items, roots.tokens.items + roots.tokens.count);
    for (size_t known = 0; known < names.count;) {
        known = names.count;
        vector_each (declaration, &glsl->declarations)
            if (!declaration->is_reached && declares_any(declaration, &names)) {
                declaration->is_reached = true;
                add_names(&names, declaration->first, declaration->end);
            }
    }
    return names;
}
