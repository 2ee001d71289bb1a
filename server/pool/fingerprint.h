/* SHA-256 of all that decides an answer, taken as the request arrives. */
#pragma once

#include "render/base/scope.h"

#include <nettle/sha2.h>

struct digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
};

struct fingerprint;

bool digests_equal(struct digest a, struct digest b);

/* Of `digest` followed by `bytes`. Chained, it keeps each input apart from the next. */
struct digest digest_with(struct digest digest, struct bytes bytes);

/* `context` stands for all but the body and its type, which may be NULL. */
struct fingerprint *fingerprint_create(struct scope *scope, struct digest context,
                                       const char *content_type);
/* How the body is cut into chunks does not count. */
void fingerprint_add(struct fingerprint *fingerprint, struct bytes chunk);
/* Call it once. Forms that differ only in their boundaries have the same digest. */
struct digest fingerprint_finish(struct fingerprint *fingerprint);
