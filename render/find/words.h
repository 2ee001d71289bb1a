/* Reading the names that people give to layers, tilesets and tiles. */
#pragma once

#include <stdbool.h>

/*
 * Whether one of the words of `name` is among `words`, which are in lower case with a space before
 * and after each. Capitals, digits and punctuation part words; a plural in -s counts too.
 */
bool name_has_word(const char *name, const char *words);

enum naming {
    NAMING_OTHER,
    NAMING_MENTION, /* water and something else: "Grass and Water" */
    NAMING_WATER,   /* nothing but water: "deep_water2" */
};

enum naming name_says_water(const char *name);
