#include "render/shader/rename.h"

#include "render/base/embedded.h"
#include "render/base/text.h"
#include "render/shader/glsl.h"

#include <string.h>
#include <strings.h>

static uint64_t key_of(const char *name) {
    return glsl_name(name, strlen(name));
}

static const char *renamed(struct scope *scope, const char *name) {
    return strncmp(name, "WITH_", 5) == 0 ? scope_format(scope, "WITH_user_%s", name + 5)
                                          : scope_format(scope, "user_%s", name);
}

/* Those that its header implies, and those of its top-level names that begin with its own. */
static struct names names_of(struct scope *scope, const struct effect *effect) {
    struct names names = {0};
    vector_push(scope, &names, scope_format(scope, "WITH_%s", effect->name));
    vector_each (member, &effect->state)
        vector_push(scope, &names, member->name);
    vector_each (parameter, &effect->parameters) {
        const char *name = scope_format(scope, "%s_%s", effect->name, parameter->name);
        vector_push(scope, &names, name);
        if (parameter->kind == PARAMETER_IMAGE)
            vector_push(scope, &names, scope_format(scope, "%s_given", name));
    }
    struct glsl glsl = glsl_scan(scope, effect->code, 1);
    vector_each (declaration, &glsl.declarations)
        for (struct token *at = NULL; (at = declaration_next_name(declaration, at));)
            if (strncasecmp(at->text, effect->name, strlen(effect->name)) == 0)
                vector_push(scope, &names, scope_format(scope, "%.*s", at->size, at->text));
    return names;
}

static struct table names_of_tarn(struct scope *scope, const struct effect *effects, size_t count) {
    struct table taken = {.scope = scope};
    for (size_t i = 0; i < count; i++) {
        struct names names = names_of(scope, &effects[i]);
        vector_each (name, &names)
            table_set(&taken, key_of(*name), &taken);
    }
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (!strstr(file->path, ".glsl"))
            continue;
        struct glsl glsl = glsl_scan(scope, file->data, 1);
        vector_each (token, &glsl.tokens)
            if (token->name)
                table_set(&taken, token->name, &taken);
    }
    return taken;
}

static const char *with_new_names(struct scope *scope, const char *code, const struct table *new) {
    struct text text = {.scope = scope};
    struct glsl glsl = glsl_scan(scope, code, 1);
    vector_each (token, &glsl.tokens) {
        const char *name = table_get(new, token->name);
        text_add(&text, "%.*s%s", (int)(token->text - token->space) + (name ? 0 : token->size),
                 token->space, name ? name : "");
    }
    return text_string(&text);
}

void rename_clashing_plugins(struct scope *scope, struct effect *effects, size_t built_in_count,
                             size_t count) {
    struct scope *scratch = scope_create_child(scope);
    struct table taken = names_of_tarn(scratch, effects, built_in_count), new = {.scope = scratch};
    for (struct effect *plugin = effects + built_in_count; plugin < effects + count; plugin++) {
        struct names names = names_of(scratch, plugin);
        bool clashes = false;
        vector_each (name, &names)
            clashes |= table_get(&taken, key_of(*name)) != NULL;
        if (!clashes)
            continue;
        vector_each (name, &names)
            table_set(&new, key_of(*name), (char *)renamed(scratch, *name));
        vector_each (member, &plugin->state)
            member->name = renamed(scope, member->name);
        plugin->name = renamed(scope, plugin->name);
    }
    for (size_t i = built_in_count; i < count; i++)
        effects[i].code = with_new_names(scope, effects[i].code, &new);
    scope_destroy(scratch);
}
