/* Who may use the service: whoever has its token, or with none, anyone but a foreign web page. */
#pragma once

#include "server/http/exchange.h"
#include "server/http/listener.h"

/* Takes TARN_TOKEN out of the environment. Makes a token, and logs it, if `address` needs one. */
const struct access *access_create(struct scope *scope, const struct address *address,
                                   bool no_token);

/* Fails unless the exchange's headers admit it. */
void access_check(struct exchange *exchange);
