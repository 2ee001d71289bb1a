/* GLSL as tokens and top-level declarations. It checks nothing: that is left to the compiler. */
#pragma once

#include "render/base/table.h"

struct token {
    const char *space; /* where the white space and comments before it begin */
    const char *text;
    int size, line;
    uint64_t name; /* as glsl_name gives it; 0 unless this is an identifier */
    bool in_directive;
};

enum declaration_kind {
    DECLARATION_DIRECTIVE,
    DECLARATION_FUNCTION,
    DECLARATION_VARIABLE, /* one that can be written */
    DECLARATION_OTHER,    /* a constant, a struct or a uniform */
};

struct declaration {
    enum declaration_kind kind;
    struct token *first, *end;
    struct token *name; /* of a function */
    bool is_reached;
};

struct glsl {
    VECTOR(struct token) tokens; /* the first and the last are empty */
    VECTOR(struct declaration) declarations;
};

enum variable_kind {
    VARIABLE_GLOBAL,
    VARIABLE_LOCAL, /* or a parameter */
    VARIABLE_MEMBER,
};

struct variable {
    struct token *name;
    const struct token *first, *end; /* where its name means it; its own value comes before */
    enum variable_kind kind;
};

VECTOR_TYPE(variables, struct variable);

/* `line` is the number of the text's first line. The tokens point into the text. */
struct glsl glsl_scan(struct scope *scope, const char *text, int line);

/* An identifier as a key for a table. */
uint64_t glsl_name(const char *text, size_t size);

bool token_is(const struct token *token, const char *text);
/* 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0. */
int token_nesting(const struct token *token);

/* The names that it declares, one at a time: `last` is NULL for the first. NULL after them. */
struct token *declaration_next_name(const struct declaration *declaration, struct token *last);

/* All that some whole declarations declare, at any depth, in order. */
struct variables glsl_variables(struct scope *scope, struct token *first, const struct token *end);

/* Marks the declarations that the text `user` needs, and returns all the names that they use. */
struct table glsl_reach(struct scope *scope, struct glsl *glsl, const char *user);
