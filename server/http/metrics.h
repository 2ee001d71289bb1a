/* Counts since the service started, in Prometheus's text format. No label holds a client's text. */
#pragma once

#include "server/http/exchange.h"

struct metrics *metrics_create(struct scope *scope);
/* Call it once the exchange is over. */
void metrics_add(struct metrics *metrics, const struct exchange *exchange);
const char *metrics_write(struct scope *scope, const struct backend *backend);
