/* The service's routes, and the documents that describe it. */
#pragma once

#include "server/http/exchange.h"

/* NULL if there is none. */
const struct route *route_at(const char *path);
/* Fails unless the exchange has a route, and that takes its method. */
void route_check(struct exchange *exchange);

/* Every route, for the OpenAPI document. */
struct operations routes_operations(struct scope *scope);
/* For `tarn describe` too. NULL if there is no such document. */
const char *document_write(struct scope *scope, const struct catalog *catalog, const char *name);
