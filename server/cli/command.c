#include "server/cli/command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

/* What getopt_long returns, besides letters. */
enum {
    KEY_OPERAND = 1,
    KEY_NO_VALUE = ':',
    KEY_HELP = 'h',
    KEY_FIRST_LONG = 256
};

int command_status;

struct parser {
    struct scope *scope;
    const struct command *command;
    char *settings;
    bool *given; /* for each option */
    struct names operands;
};

static int key_of(const struct command *command, size_t index) {
    char letter = command->options[index].letter;
    return letter ? letter : KEY_FIRST_LONG + (int)index;
}

static void take_option(struct parser *parser, int key, const char *word) {
    const struct command *command = parser->command;
    struct names known = {0};
    for (size_t i = 0; i < command->option_count; i++) {
        const struct command_option *option = &command->options[i];
        const char *name = scope_format(parser->scope, "--%s", option->name);
        if (key == key_of(command, i)) {
            parser->given[i] = true;
            option->read(parser->scope, name, optarg, parser->settings + option->offset);
            return;
        }
        names_add(parser->scope, &known, name);
    }
    fail(parser->scope, ERROR_BAD_USAGE, "\"tarn %s\" has no option \"%s\". It takes %s.",
         command->name, word, names_join(parser->scope, &known));
}

/* False if the words ask for help. */
static bool read_words(struct parser *parser, char **words) {
    const struct command *command = parser->command;
    struct option *longs = NEW(parser->scope, struct option, command->option_count + 2);
    struct text shorts = {.scope = parser->scope};
    longs[0] = (struct option){"help", no_argument, NULL, KEY_HELP};
    text_add(&shorts, "-:h"); /* the prefix asks for operands in order, and for no messages */
    for (size_t i = 0; i < command->option_count; i++) {
        const struct command_option *option = &command->options[i];
        longs[i + 1] =
            (struct option){option->name, option->value_name ? required_argument : no_argument,
                            NULL, key_of(command, i)};
        if (option->letter)
            text_add(&shorts, "%c%s", option->letter, option->value_name ? ":" : "");
    }
    int count = 0;
    while (words[count])
        count++;
    while (true) {
        const char *word = words[optind];
        int key = getopt_long(count, words, shorts.data, longs, NULL);
        if (key == -1)
            break;
        if (key == KEY_HELP)
            return false;
        if (key == KEY_NO_VALUE)
            fail(parser->scope, ERROR_BAD_USAGE, "%s needs a value. See \"tarn %s --help\".", word,
                 command->name);
        if (key == KEY_OPERAND)
            vector_push(parser->scope, &parser->operands, optarg);
        else
            take_option(parser, key, word);
    }
    for (int i = optind; i < count; i++)
        vector_push(parser->scope, &parser->operands, words[i]);
    return true;
}

static void read_absent_option(struct parser *parser, const struct command_option *option) {
    const char *text = option->variable ? getenv(option->variable) : NULL;
    if (text && *text)
        option->read(parser->scope, option->variable, text, parser->settings + option->offset);
    else if (option->fallback)
        option->read(parser->scope, option->name, option->fallback,
                     parser->settings + option->offset);
}

void command_run(struct scope *scope, const struct command *command, char **words) {
    struct parser parser = {.scope = scope,
                            .command = command,
                            .settings = NEW(scope, char, command->settings_size),
                            .given = NEW(scope, bool, command->option_count)};
    if (!read_words(&parser, words)) {
        fputs(help_for_command(scope, command), stdout);
        return;
    }
    if (parser.operands.count && !command->operands)
        fail(scope, ERROR_BAD_USAGE, "\"%s\" is not an option. See \"tarn %s --help\".",
             parser.operands.items[0], command->name);
    for (size_t i = 0; i < command->option_count; i++)
        if (!parser.given[i])
            read_absent_option(&parser, &command->options[i]);
    command->run(scope, parser.settings, &parser.operands);
}
