/* Changing bytes seldom turns a number in a text into one at an edge, which is where faults lie. */
#include "render/base/scope.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static const char *const edges[] = {
    "0",          "1",       "-1",       "2",        "3",         "0.5",        "0.01",
    "1e-9",       "1e-308",  "64",       "181",      "512",       "-500",       "4096",
    "65536",      "1000000", "-1000000", "16777216", "-16777216", "2147483647", "-2147483648",
    "4294967295", "1e18",    "1e308",    "-1e308"};

static bool is_numeric(uint8_t character) {
    return isdigit(character) || character == '.' || character == '-';
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    if (!size || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, most);
    size_t start = (size_t)rand_r(&seed) % size;
    while (start < size && !isdigit(data[start]))
        start++;
    size_t end = start;
    while (end < size && is_numeric(data[end]))
        end++;
    while (start && is_numeric(data[start - 1]))
        start--;
    const char *edge = edges[(size_t)rand_r(&seed) % COUNT(edges)];
    size_t length = strlen(edge), result = size - (end - start) + length;
    if (start == end || result > most)
        return LLVMFuzzerMutate(data, size, most);
    memmove(data + start + length, data + end, size - end);
    mempcpy(data + start, edge, length);
    return result;
}
