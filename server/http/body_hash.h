/* The result cache's key for a body, hashed as it arrives so that no large one stalls the loop. */
#pragma once

#include "server/digest.h"

/* `context` stands for all but the body and its type, which may be NULL. */
struct body_hash *body_hash_create(struct scope *scope, struct digest context,
                                   const char *content_type);
/* How the body is cut into chunks does not count. */
void body_hash_add(struct body_hash *hash, struct bytes chunk);
/* Call it once. Forms that differ only in their boundaries have the same digest. */
struct digest body_hash_finish(struct body_hash *hash);
