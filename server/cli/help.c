#include "server/cli/command.h"

#include "api/scene/catalog.h"
#include "render/base/embedded.h"
#include "server/version.h"

#include <ctype.h>
#include <string.h>

#define each_option(option, command)                                                               \
    for (const struct command_option *option = (command)->options;                                 \
         option && option < (command)->options + (command)->option_count; option++)
static json_t *examples_of(struct scope *scope, const struct command *command) {
    return json_object_get(json_embedded(scope, "server/cli/templates/examples.json"),
                           command->name);
}

static const char *usage(struct scope *scope, const struct command *command) {
    return scope_format(scope, "tarn %s [OPTION]...%s%s", command->name,
                        command->operands ? " " : "", command->operands ? command->operands : "");
}

static const char *option_heading(struct scope *scope, const struct command_option *option) {
    struct text text = {.scope = scope};
    if (option->letter)
        text_add(&text, "-%c, ", option->letter);
    text_add(&text, "--%s", option->name);
    if (option->value_name)
        text_add(&text, " %s", option->value_name);
    if (option->variable)
        text_add(&text, "  (or %s)", option->variable);
    return text_string(&text);
}

static const char *option_meaning(struct scope *scope, const struct command_option *option) {
    return option->fallback ? scope_format(scope, "%s Default: %s.", option->help, option->fallback)
                            : option->help;
}

const char *help_for_command(struct scope *scope, const struct command *command) {
    struct text text = {.scope = scope};
    text_add(&text, "Usage: %s\n\n%s\n\nOptions:\n", usage(scope, command), command->summary);
    each_option (option, command)
        text_add(&text, "  %s\n      %s\n", option_heading(scope, option),
                 option_meaning(scope, option));
    json_t *examples = examples_of(scope, command);
    if (examples)
        text_add(&text, "\nExamples:\n");
    json_each_key (line, meaning, examples)
        text_add(&text, "  %s\n      %s\n", line, json_string_value(meaning));
    return text_string(&text);
}

/* Escapes what roff would take for a request, or would set as a character that no shell knows. */
static void add_roff(struct text *text, const char *before, const char *words, const char *after) {
    text_add(text, "%s%s", before, *words == '.' ? "\\&" : "");
    for (const char *at = words; *at; at++)
        text_add(text,
                 *at == '-'    ? "\\-"
                 : *at == '\\' ? "\\e"
                 : *at == '\'' ? "\\(aq"
                               : "%c",
                 *at);
    text_add(text, "%s\n", after);
}

static void add_roff_item(struct text *text, const char *heading, const char *meaning) {
    add_roff(text, ".TP\n\\fB", heading, "\\fR");
    add_roff(text, "", meaning, "");
}

/* In "auto|cpu|INDEX", the words in lower case stand for themselves. */
static void add_choices(struct text *text, const char *choices) {
    char *rest = scope_format(text->scope, "%s", choices ? choices : "");
    text_add(text, "words='");
    for (const char *word; (word = strsep(&rest, "|"));)
        if (islower((unsigned char)*word))
            text_add(text, "%s ", word);
    text_add(text, "' ;;\n");
}

static void add_completions(struct text *text, const struct command *command) {
    each_option (option, command) {
        if (!option->value_name)
            continue;
        text_add(text, "    %s:--%s:*", command->name, option->name);
        if (option->letter)
            text_add(text, " | %s:-%c:*", command->name, option->letter);
        text_add(text, ") ");
        add_choices(text, option->value_name);
    }
    text_add(text, "    %s:*:-*) words='--help", command->name);
    each_option (option, command)
        text_add(text, " --%s", option->name);
    text_add(text, "' ;;\n    %s:*) ", command->name);
    add_choices(text, command->operands);
}

const char *help_document(struct scope *scope, const char *name) {
    struct text summaries = {.scope = scope}, first_examples = summaries, synopsis = summaries,
                sections = summaries, examples = summaries, names = summaries,
                completions = summaries;
    for (size_t i = 0; i < command_count; i++) {
        const struct command *command = commands[i];
        if (command->hidden)
            continue;
        text_add(&summaries, "  %-8s %s\n", command->name, command->summary);
        json_t *own = examples_of(scope, command);
        text_add(&first_examples, "  %s\n", json_object_iter_key(json_object_iter(own)));
        add_roff(&synopsis, "", usage(scope, command), "\n.br");
        add_roff(&sections, ".SS tarn ", command->name, "");
        add_roff(&sections, "", command->summary, "");
        each_option (option, command)
            add_roff_item(&sections, option_heading(scope, option), option_meaning(scope, option));
        json_each_key (line, meaning, own)
            add_roff_item(&examples, line, json_string_value(meaning));
        text_add(&names, " %s", command->name);
        add_completions(&completions, command);
    }
    struct blank blanks[] = {{"version", VERSION},
                             {"summaries", summaries.data},
                             {"first_examples", first_examples.data},
                             {"synopsis", synopsis.data},
                             {"commands", sections.data},
                             {"examples", examples.data},
                             {"names", names.data},
                             {"completions", completions.data},
                             {NULL}};
    const struct embedded_file *template =
        embedded_find(scope_format(scope, "server/cli/templates/%s.in", name));
    return template_fill(scope, template->data, blanks);
}
