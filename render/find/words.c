#include "render/find/words.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_WORD = 31
};

static const char water_words[] =
    " water sea ocean river lake pond stream creek canal waterfall shallows liquid surfable swim "
    "swimmable agua acqua eau wasser vatten woda voda mizu ";

/* They say what kind of water, or what kind of object holds it. */
static const char plain_words[] =
    " is deep shallow dark light blue still calm flow flowing overflow fall surface edge top open "
    "anim animated animation auto autotile tile tileset set layer sheet area zone body base a b ";

/* They make it something else, or deny it. */
static const char other_words[] =
    " lily lilie lilypad well plant weed melon mill wheel tower pipe bucket can bottle mark proof "
    "no not non sound collision shell horse ";

/* Copies the next word, in lower case. Returns where to go on from, or NULL if there is none. */
static const char *next_word(const char *at, char word[LONGEST_WORD + 1]) {
    while (*at && !isalpha((unsigned char)*at))
        at++;
    size_t length = 0;
    for (const char *start = at; isalpha((unsigned char)*at) && length < LONGEST_WORD; at++) {
        /* "deepwater" and "watertiles" are two words each. */
        bool compound = strncasecmp(at, "water", 5) == 0 ||
                        (length == 5 && strncasecmp(start, "water", 5) == 0);
        if (length && (compound || (isupper((unsigned char)*at) && islower((unsigned char)at[-1]))))
            break;
        word[length++] = (char)tolower((unsigned char)*at);
    }
    word[length] = 0;
    return length ? at : NULL;
}

static bool is_listed(const char *word, size_t length, const char *words) {
    char spaced[LONGEST_WORD + 3] = " ";
    memcpy(spaced + 1, word, length);
    spaced[length + 1] = ' ';
    return strstr(words, spaced);
}

/* A plural counts too. */
static bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    return is_listed(word, length, words) ||
           (word[length - 1] == 's' && is_listed(word, length - 1, words));
}

bool name_has_word(const char *name, const char *words) {
    char word[LONGEST_WORD + 1];
    while (name && (name = next_word(name, word)))
        if (is_among(word, words))
            return true;
    return false;
}

enum naming name_says_water(const char *name) {
    if (!name_has_word(name, water_words) || name_has_word(name, other_words))
        return NAMING_OTHER;
    char word[LONGEST_WORD + 1];
    while ((name = next_word(name, word)))
        if (!is_among(word, water_words) && !is_among(word, plain_words) && strcmp(word, "s") != 0)
            return NAMING_MENTION;
    return NAMING_WATER;
}
