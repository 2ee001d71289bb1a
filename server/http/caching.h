/* The result cache as HTTP speaks of it. */
#pragma once

#include "server/http/exchange.h"

/* Of what decides every answer: this very program, and its plugins, as a snapshot. */
struct digest service_digest(struct scope *scope, int plugins);

/* Starts the exchange's fingerprint, to which the body is then added. */
void caching_begin(struct exchange *exchange, const struct overrides *overrides);

/* Whether the client asks for a fresh render. */
bool caching_is_declined(const struct exchange *exchange);

/* Of the answer that `renderer` gives, once the ticket has its key. */
const char *caching_tag(const struct exchange *exchange, const char *renderer);
/* Whether the client says that it has that answer. "*" counts only for one known to exist. */
bool caching_is_held(const struct exchange *exchange, const char *tag, bool exists);
