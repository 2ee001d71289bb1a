/* The log's line for each request. */
#pragma once

#include "server/http/exchange.h"

/* The client's own id if that is a plain word, so that a proxy's log and this one can be joined. */
void request_assign_id(struct exchange *exchange);
/* Call it once the exchange is over. */
void request_log(const struct exchange *exchange);
