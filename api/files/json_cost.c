#include "api/files/json_cost.h"

/* jansson 2.14's structs and first tables, as a 64-bit malloc rounds them. */
enum {
    ITEM = 48, /* a number, and a place in a list that doubles */
    OBJECT = 224 + ITEM,
    LIST = 128 + ITEM,
    STRING = 80,
    MEMBER = 32, /* besides its key */
};

static const uint16_t costs[256] = {
    ['{'] = OBJECT, ['['] = LIST, ['"'] = STRING, [','] = ITEM, [':'] = MEMBER};

/* Where the quote that closes the string at `at` is, or at least `text.size`. */
static size_t string_end(struct bytes text, size_t at) {
    for (at++; at < text.size && text.data[at] != '"'; at++)
        at += text.data[at] == '\\';
    return at;
}

struct json_cost json_cost(struct bytes text) {
    struct json_cost cost = {0};
    size_t memory = ITEM, at = 0;
    int depth = 0, line = 1;
    for (; at < text.size; at++) {
        uint8_t character = text.data[at];
        memory += costs[character];
        line += character == '\n';
        depth -= character == ']' || character == '}';
        if ((character == '[' || character == '{') && ++depth > cost.depth) {
            cost.depth = depth;
            cost.deepest_line = line;
        } else if (character == '"') {
            size_t end = string_end(text, at);
            memory += end - at;
            at = end;
        }
    }
    cost.memory = (double)memory;
    cost.unclosed = depth > 0 || at > text.size;
    return cost;
}
