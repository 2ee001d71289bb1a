/* Errors as RFC 9457 problem documents. */
#pragma once

#include "server/http/exchange.h"

unsigned problem_status(enum error_code code);

/* The document for the exchange's error, whose headers it adds. NULL if memory runs out. */
struct MHD_Response *problem_response(struct exchange *exchange);
