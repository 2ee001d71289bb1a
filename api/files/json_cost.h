/* What jansson would take to parse a text: up to 79 times its size. */
#pragma once

#include "render/base/scope.h"

struct json_cost {
    double memory; /* in bytes, erring on the high side */
    int depth, deepest_line;
    bool unclosed; /* a bracket, brace or quote */
};

/* One pass that allocates nothing. The text need not be valid. */
struct json_cost json_cost(struct bytes text);
