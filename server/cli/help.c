#include "server/cli/help.h"

#include "server/version.h"

#include <ctype.h>
#include <string.h>

#define PURPOSE "renders animated water onto 2D maps"

#define each_listed_command(command)                                                               \
    for (size_t index_ = 0; index_ < command_count; index_++)                                      \
        for (const struct command *command = commands[index_]; command && !command->hidden;        \
             command = NULL)
#define each_option(option, command)                                                               \
    for (const struct command_option *option = (command)->options;                                 \
         option && option < (command)->options + (command)->option_count; option++)
#define each_example(example, command)                                                             \
    for (const struct command_example *example = (command)->examples; example && example->line;    \
         example++)

static const struct {
    int status;
    const char *meaning;
} statuses[] = {
    {0, "Done."},
    {1, "tarn diff found a difference."},
    {2, "Bad usage or input."},
    {3, "Anything else."},
};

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

const char *help_for_program(struct scope *scope) {
    struct text text = {.scope = scope};
    text_add(&text, "tarn " PURPOSE ".\n\n"
                    "Usage: tarn COMMAND [OPTION]...\n"
                    "       tarn [COMMAND] --help\n"
                    "       tarn --version\n\n"
                    "Commands:\n");
    each_listed_command(command) {
        text_add(&text, "  %-8s %s\n", command->name, command->summary);
    }
    text_add(&text, "\nExamples:\n");
    each_listed_command(command) {
        if (command->examples)
            text_add(&text, "  %s\n", command->examples->line);
    }
    text_add(&text, "\nExit status:\n");
    for (size_t i = 0; i < COUNT(statuses); i++)
        text_add(&text, "  %d  %s\n", statuses[i].status, statuses[i].meaning);
    return text_string(&text);
}

const char *help_for_command(struct scope *scope, const struct command *command) {
    struct text text = {.scope = scope};
    text_add(&text, "Usage: %s\n\n%s\n\nOptions:\n", usage(scope, command), command->summary);
    each_option(option, command) {
        text_add(&text, "  %s\n      %s\n", option_heading(scope, option),
                 option_meaning(scope, option));
    }
    if (command->examples)
        text_add(&text, "\nExamples:\n");
    each_example(example, command) {
        text_add(&text, "  %s\n      %s\n", example->line, example->meaning);
    }
    return text_string(&text);
}

/* Escapes what roff would take for a request, or would set as a character that no shell knows. */
static void add_roff(struct text *text, const char *before, const char *words, const char *after) {
    text_add(text, "%s%s", before, *words == '.' ? "\\&" : "");
    for (const char *at = words; *at; at++) {
        const char *escape = *at == '-'    ? "\\-"
                             : *at == '\\' ? "\\e"
                             : *at == '\'' ? "\\(aq"
                                           : NULL;
        text_add(text, "%.*s", escape ? (int)strlen(escape) : 1, escape ? escape : at);
    }
    text_add(text, "%s\n", after);
}

static void add_roff_item(struct text *text, const char *heading, const char *meaning) {
    add_roff(text, ".TP\n\\fB", heading, "\\fR");
    add_roff(text, "", meaning, "");
}

const char *help_man_page(struct scope *scope) {
    struct text text = {.scope = scope};
    text_add(&text, ".TH TARN 1 \"\" \"tarn " VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
                    ".SH NAME\ntarn \\- " PURPOSE "\n.SH SYNOPSIS\n");
    each_listed_command(command) {
        add_roff(&text, "", usage(scope, command), "\n.br");
    }
    add_roff(&text, "", "tarn [COMMAND] --help", "\n.br");
    add_roff(&text, "", "tarn --version", "\n.SH COMMANDS");
    each_listed_command(command) {
        add_roff(&text, ".SS tarn ", command->name, "");
        add_roff(&text, "", command->summary, "");
        each_option(option, command) {
            add_roff_item(&text, option_heading(scope, option), option_meaning(scope, option));
        }
    }
    text_add(&text, ".SH EXAMPLES\n");
    each_listed_command(command) {
        each_example(example, command) {
            add_roff_item(&text, example->line, example->meaning);
        }
    }
    text_add(&text, ".SH ENVIRONMENT\nAn option wins over the variable that is named beside it.\n");
    add_roff_item(&text, "NO_COLOR", "If it is not empty, the progress bar has no colour.");
    text_add(&text, ".SH EXIT STATUS\n");
    for (size_t i = 0; i < COUNT(statuses); i++)
        add_roff_item(&text, scope_format(scope, "%d", statuses[i].status), statuses[i].meaning);
    return text_string(&text);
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
    each_option(option, command) {
        if (!option->value_name)
            continue;
        text_add(text, "    %s:--%s:*", command->name, option->name);
        if (option->letter)
            text_add(text, " | %s:-%c:*", command->name, option->letter);
        text_add(text, ") ");
        add_choices(text, option->value_name);
    }
    text_add(text, "    %s:*:-*) words='--help", command->name);
    each_option(option, command) {
        text_add(text, " --%s", option->name);
    }
    text_add(text, "' ;;\n    %s:*) ", command->name);
    add_choices(text, command->operands);
}

const char *help_bash_completion(struct scope *scope) {
    struct text text = {.scope = scope};
    text_add(&text, "# Bash completion for tarn, from \"tarn describe bash\".\n"
                    "_tarn() {\n"
                    "    local words='' command=''\n"
                    "    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}\n"
                    "    case $command:$3:$2 in\n"
                    "    :*) words='--help --version");
    each_listed_command(command) {
        text_add(&text, " %s", command->name);
    }
    text_add(&text, "' ;;\n");
    each_listed_command(command) {
        add_completions(&text, command);
    }
    text_add(&text, "    esac\n"
                    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
                    "}\n"
                    "complete -o default -F _tarn tarn\n");
    return text_string(&text);
}
