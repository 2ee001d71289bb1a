/* SHA-256, by which a run or the result cache knows what has changed. */
#pragma once

#include "render/base/text.h"

#include <nettle/sha2.h>
#include <sys/stat.h>

struct digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
};

bool digests_equal(struct digest a, struct digest b);
/* Of `bytes` followed by `digest`. Chained, it keeps each input apart from the next. */
struct digest digest_with(struct digest digest, struct bytes bytes);
/* The same with what `hash` has taken in. `hash` then starts afresh. */
struct digest digest_with_hash(struct digest digest, struct sha256_ctx *hash);
/* The same with all of a file's status that a change to the file alters. */
struct digest digest_with_status(struct digest digest, const struct stat *status);

/* These give hexadecimal. */
const char *digest_pieces(struct scope *scope, const struct bytes *pieces, size_t count);
/* Lists that differ only in where one name ends have different digests. */
const char *digest_names(struct scope *scope, const struct names *names);
/* Empty if `path` is not a plain file that can be read. */
const char *digest_file(struct scope *scope, const char *path);
