#include "render/shader/narrow.h"

#include "render/base/text.h"
#include "render/shader/glsl.h"

#include <string.h>

struct writer {
    struct text text;
    const char *built_in;   /* with a space around each */
    struct table globals;   /* by name */
    struct table functions; /* by name: the definition once it is written, and else `&waiting` */
    VECTOR(struct declaration) waiting; /* functions that call one that is not yet written */
};

/* The type of scalar that a token names, if this declaration gives it one; or NULL. */
static const char *scalar_type(const struct declaration *declaration, const struct token *name) {
    static const char *const types[] = {"float", "int", "uint", "bool"};
    for (const struct token *token = name - 1; name->name && token > declaration->first; token--)
        for (size_t i = 0; token->name == name->name && i < COUNT(types); i++)
            if (token_is(token - 1, types[i]))
                return types[i];
    return NULL;
}

/* What to write before, after and for each token of a declaration. */
struct additions {
    const char **before, **after;
    const char **name; /* in place of the token */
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

/* Makes a local `seed` that hides another name `local1_seed`. Its own value reads the other. */
static void rename_locals(const struct writer *writer, const struct declaration *function,
                          struct additions *additions) {
    struct scope *scope = writer->text.scope;
    struct table ends = {.scope = scope}; /* of the outermost local of each name */
    const struct variables locals = glsl_variables(scope, function->first, function->end);
    int count = 0;
    vector_each (local, &locals) {
        if (local->kind == VARIABLE_MEMBER)
            continue;
        const struct token *name = local->name, *outer = table_get(&ends, name->name);
        if (!table_get(&writer->globals, name->name) && !(outer && outer > name)) {
            table_set(&ends, name->name, (void *)local->end);
            continue;
        }
        const char *own = scope_format(scope, "local%d_%.*s", ++count, name->size, name->text);
        additions->name[name - function->first] = own;
        for (const struct token *use = local->first; use < local->end; use++)
            if (use->name == name->name && !token_is(use - 1, "."))
                additions->name[use - function->first] = own;
    }
}

static void write_declaration(struct writer *writer, const struct declaration *declaration) {
    struct scope *scope = writer->text.scope;
    size_t count = (size_t)(declaration->end - declaration->first);
    struct additions additions = {NEW(scope, const char *, count), NEW(scope, const char *, count),
                                  NEW(scope, const char *, count)};
    if (declaration->name) {
        rename_locals(writer, declaration, &additions);
        table_set(&writer->functions, declaration->name->name, declaration->name);
    }
    for (size_t i = 0; i < count; i++) {
        const struct token *token = declaration->first + i;
        if (is_constructor(token))
            fix_constructor(scope, declaration, token, &additions);
        const char *word = scope_format(scope, "%.*s", token->size, token->text);
        if (additions.name[i])
            word = additions.name[i];
        else if (token_is(token, "void") && token_is(token - 1, "("))
            word = "";
        else if (strstr(writer->built_in, scope_format(scope, " %s ", word)))
            word = scope_format(scope, "%s_", word);
        text_add(&writer->text, "%.*s%s%s%s", (int)(token->text - token->space), token->space,
                 additions.before[i] ? additions.before[i] : "", word,
                 additions.after[i] ? additions.after[i] : "");
    }
}

static bool must_wait(const struct writer *writer, const struct declaration *function) {
    for (const struct token *token = function->name; token < function->end; token++)
        if (token->name != function->name->name && token_is(token + 1, "(") &&
            table_get(&writer->functions, token->name) == &writer->waiting)
            return true;
    return false;
}

/* Writes each waiting function as soon as those that it calls are written. */
static void write_ready(struct writer *writer) {
    for (size_t i = 0; i < writer->waiting.count;) {
        struct declaration *function = &writer->waiting.items[i++];
        if (must_wait(writer, function))
            continue;
        write_declaration(writer, function);
        memmove(function, function + 1, (writer->waiting.count-- - i) * sizeof *function);
        i = 0;
    }
}

static void add_globals(struct table *globals, const struct glsl *glsl) {
    const struct variables variables =
        glsl_variables(globals->scope, glsl->tokens.items, glsl->tokens.items + glsl->tokens.count);
    vector_each (variable, &variables)
        if (variable->kind == VARIABLE_GLOBAL)
            table_set(globals, variable->name->name, variable->name);
}

const char *source_narrow(struct scope *scope, const char *source, const char *outer,
                          const char *built_in) {
    struct writer writer = {{.scope = scope},
                            scope_format(scope, " %s ", built_in),
                            {.scope = scope},
                            {.scope = scope}};
    const struct glsl glsl = glsl_scan(scope, source, 1), before = glsl_scan(scope, outer, 1);
    add_globals(&writer.globals, &before);
    add_globals(&writer.globals, &glsl);
    vector_each (declaration, &glsl.declarations) {
        if (!declaration->name) {
            write_declaration(&writer, declaration);
            continue;
        }
        if (!table_get(&writer.functions, declaration->name->name))
            table_set(&writer.functions, declaration->name->name, &writer.waiting);
        if (!token_is(declaration->end - 1, ";"))
            vector_push(scope, &writer.waiting, *declaration);
        write_ready(&writer);
    }
    /* These call a function that has no body, which the compiler will say. */
    vector_each (function, &writer.waiting)
        write_declaration(&writer, function);
    return text_string(&writer.text);
}
