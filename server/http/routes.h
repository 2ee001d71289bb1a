#pragma once

#include "server/http/exchange.h"

/* NULL if there is none. */
const struct route *route_at(const char *path);
/* Fails unless the exchange has a route, and that takes its method. */
void route_check(struct exchange *exchange);

/* Every route, for the OpenAPI document. */
struct operations routes_operations(struct scope *scope);

extern const struct route render_route, inspect_route, diff_route, unpack_route;
