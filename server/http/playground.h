/* The page at / and its files, which are those of server/playground. */
#pragma once

#include "server/http/exchange.h"

extern const struct route playground_route;

bool playground_has(const char *path);
