/* The POST routes: a body goes, unparsed, to the result cache and then to a worker. */
#pragma once

#include "server/http/exchange.h"

/* Call it once the headers are in. Fails if the service cannot take the body. */
void upload_begin(struct exchange *exchange);
void upload_add(struct exchange *exchange, struct bytes chunk);
/* A route's `answer`. The connection is suspended while a worker has the job. */
void upload_answer(struct exchange *exchange);
