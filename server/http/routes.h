#pragma once

#include "server/http/exchange.h"

/* Fails if nothing answers the exchange's method and path. */
const struct route *route_find(struct exchange *exchange);

/* Every route, for the OpenAPI document. */
struct operations routes_operations(struct scope *scope);

extern const struct route render_route, inspect_route, diff_route;
