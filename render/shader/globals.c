#include "render/shader/globals.h"

#include "render/base/text.h"
#include "render/shader/glsl.h"
#include "render/shader/program.h"

#include <string.h>

struct rewrite {
    struct scope *scope;
    struct globals *globals;
    struct effect *effect;
    const char *prepare; /* the name of the function */
    struct text resets;  /* the statements that give the globals their first values */
    bool needs_types;    /* the state cannot be declared before the effect's own types and sizes */
};

static void set_name(struct table *table, const char *name, const char *value) {
    table_set(table, glsl_name(name, strlen(name)), (char *)value);
}

struct globals *globals_create(struct scope *scope) {
    struct globals *globals = NEW(scope, struct globals, 1);
    globals->variables.scope = globals->functions.scope = scope;
    set_name(&globals->variables, "base_color", "");
    set_name(&globals->functions, "pale_water", "state.base_color");
    set_name(&globals->functions, "ink_ripple", "state.base_color");
    return globals;
}

/* The tokens up to one of `stops` outside brackets, as text. Moves `*at` past them. */
static const char *take_until(struct scope *scope, const struct token **at, const char *stops) {
    struct text text = {.scope = scope};
    for (int depth = 0; (*at)->size && (depth > 0 || !strchr(stops, *(*at)->text)); (*at)++) {
        bool is_apart = text.size && (*at)->space < (*at)->text;
        text_add(&text, "%s%.*s", is_apart ? " " : "", (*at)->size, (*at)->text);
        depth += token_nesting(*at);
    }
    return text_string(&text);
}

static bool is_basic_type(const char *type) {
    const char *word = type + (strchr("iub", *type) && strncmp(type + 1, "vec", 3) == 0);
    bool is_sized = strncmp(word, "vec", 3) == 0 || strncmp(word, "mat", 3) == 0;
    return is_sized ? !word[3 + strspn(word + 3, "234x")]
                    : !strcmp(type, "float") || !strcmp(type, "int") || !strcmp(type, "uint") ||
                          !strcmp(type, "bool");
}

static void add_member(struct rewrite *rewrite, struct state_member member, const char *value) {
    bool is_basic = is_basic_type(member.type);
    if (!*value && is_basic)
        value = scope_format(rewrite->scope, "%s(0)", member.type);
    if (*value)
        text_add(&rewrite->resets, "#line %d\n    state.%s = %s;\n", member.line, member.name,
                 value);
    /* The two branches of an #if may both declare it. */
    vector_each (known, &rewrite->effect->state)
        if (strcmp(known->name, member.name) == 0)
            return;
    rewrite->needs_types |= !is_basic;
    vector_push(rewrite->scope, &rewrite->effect->state, member);
    set_name(&rewrite->globals->variables, member.name, "");
}

/* As in `steady highp vec2 one = vec2(1.0), several[3];`. */
static void read_variables(struct rewrite *rewrite, const struct declaration *declaration) {
    struct scope *scope = rewrite->scope;
    const struct token *at = declaration->first;
    while (token_is(at, "steady") || token_is(at, "highp") || token_is(at, "mediump") ||
           token_is(at, "lowp"))
        at++;
    const struct token *type = at;
    while (at + 1 < declaration->end && !(at > type && at->name && !token_is(at - 1, "[")))
        at++;
    int type_size = (int)(at->space - type->text);
    for (; at < declaration->end; at++) {
        int line = at->line;
        const char *name = take_until(scope, &at, "[=,;"), *size = take_until(scope, &at, "=,;");
        at += token_is(at, "=");
        add_member(
            rewrite,
            (struct state_member){
                scope_format(scope, "%.*s%s", max_int(type_size, 0), type->text, size), name, line},
            take_until(scope, &at, ",;"));
    }
}

/* The resets stand under the same conditions as their declarations. */
static void copy_condition(struct rewrite *rewrite, const struct declaration *directive) {
    const struct token *first = directive->first, *last = directive->end - 1;
    const char *word = first[1].text;
    if (!strncmp(word, "if", 2) || !strncmp(word, "el", 2) || !strncmp(word, "endif", 5))
        text_add(&rewrite->resets, "%.*s\n", (int)(last->text - first->text) + last->size,
                 first->text);
}

static bool is_assigned(const struct token *token) {
    const char *next = token[token_is(token + 1, ".") && token[2].size ? 3 : 1].text;
    if (*next && strchr("+-*/", *next))
        return next[1] == '=' || next[1] == *next;
    return *next == '=' && next[1] != '=';
}

/* A uniform cannot be written, so the effect gets a copy. */
static void copy_assigned_parameters(struct rewrite *rewrite, const struct glsl *glsl) {
    vector_each (parameter, &rewrite->effect->parameters) {
        const char *name =
            scope_format(rewrite->scope, "%s_%s", rewrite->effect->name, parameter->name);
        vector_each (token, &glsl->tokens)
            if (parameter_is_uniform(parameter) && token_is(token, name) && is_assigned(token))
                add_member(rewrite,
                           (struct state_member){uniform_type_name(parameter_type(parameter)), name,
                                                 token->line},
                           name);
    }
}

/* Takes the name from each token that means a local which hides a global. */
static void hide_globals(const struct rewrite *rewrite, const struct declaration *declaration) {
    const struct variables variables =
        glsl_variables(rewrite->scope, declaration->first, declaration->end);
    vector_each (variable, &variables) {
        const uint64_t name = variable->name->name;
        if (!table_get(&rewrite->globals->variables, name))
            continue;
        for (struct token *token = variable->name; token < variable->end; token++)
            if (token->name == name && (token == variable->name || token >= variable->first))
                token->name = 0;
    }
}

static void add_declaration(struct rewrite *rewrite, struct text *text,
                            const struct declaration *declaration) {
    hide_globals(rewrite, declaration);
    for (struct token *token = declaration->first; token < declaration->end; token++) {
        bool is_global =
            table_get(&rewrite->globals->variables, token->name) && !token_is(token - 1, ".");
        bool is_taken = token_is(token, "state") || token_is(token, "State") ||
                        token_is(token, rewrite->prepare);
        text_add(text, "%.*s%s%.*s%s", (int)(token->text - token->space), token->space,
                 is_global ? "state." : "", token->size, token->text, is_taken ? "_own" : "");
        const char *argument =
            token_is(token, "(") ? table_get(&rewrite->globals->functions, token[-1].name) : NULL;
        if (argument) {
            text_add(text, "%s", token - 1 == declaration->name ? "inout State state" : argument);
            token += token_is(token + 1, "void");
            text_add(text, "%s", token_is(token + 1, ")") ? "" : ", ");
        }
    }
}

static void add_blank_lines(struct text *text, const struct declaration *declaration) {
    for (int line = declaration->first[-1].line; line < declaration->end[-1].line; line++)
        text_add(text, "\n");
}

static void write_code(struct rewrite *rewrite, const struct glsl *glsl) {
    struct text code = {.scope = rewrite->scope}, types = code;
    const char *call = "";
    vector_each (declaration, &glsl->declarations) {
        enum declaration_kind kind = declaration->kind;
        if (declaration->name && token_is(declaration->name, rewrite->prepare))
            call = scope_format(rewrite->scope, "#line %d\n    %s_own(state);\n",
                                declaration->name->line, rewrite->prepare);
        if (kind == DECLARATION_VARIABLE || (kind == DECLARATION_OTHER && rewrite->needs_types))
            add_blank_lines(&code, declaration);
        else
            add_declaration(rewrite, &code, declaration);
        if (kind == DECLARATION_VARIABLE || kind == DECLARATION_FUNCTION)
            add_blank_lines(&types, declaration);
        else
            add_declaration(rewrite, &types, declaration);
    }
    /* It comes last, since a first value may use any of the file's constants. */
    text_add(&code, "\n\nvoid %s(inout State state) {\n%s%s}", rewrite->prepare,
             text_string(&rewrite->resets), call);
    rewrite->effect->code = scope_format(rewrite->scope, "%s\n", text_string(&code));
    rewrite->effect->types = rewrite->needs_types ? text_string(&types) : NULL;
}

void globals_move_to_state(struct scope *scope, struct globals *globals, struct effect *effect) {
    const char *prepare = scope_format(scope, "%s_prepare", effect->name);
    struct rewrite rewrite = {scope, globals, effect, prepare, {.scope = scope}};
    struct glsl glsl = glsl_scan(scope, effect->code, effect->line);
    vector_each (declaration, &glsl.declarations)
        if (declaration->kind == DECLARATION_VARIABLE)
            read_variables(&rewrite, declaration);
        else if (declaration->kind == DECLARATION_DIRECTIVE)
            copy_condition(&rewrite, declaration);
    copy_assigned_parameters(&rewrite, &glsl);
    effect->has_state = effect->state.count;
    vector_each (token, &glsl.tokens)
        effect->has_state |= token_is(token, prepare) ||
                             table_get(&globals->variables, token->name) ||
                             table_get(&globals->functions, token->name);
    if (!effect->has_state)
        return;
    vector_each (declaration, &glsl.declarations)
        if (declaration->name && declaration->name->name)
            table_set(&globals->functions, declaration->name->name, "state");
    write_code(&rewrite, &glsl);
}
