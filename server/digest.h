/* SHA-256 in hexadecimal, by which a run knows what has changed. */
#pragma once

#include "render/base/text.h"

const char *digest_pieces(struct scope *scope, const struct bytes *pieces, size_t count);
/* Lists that differ only in where one name ends have different digests. */
const char *digest_names(struct scope *scope, const struct names *names);
/* Empty if `path` is not a plain file that can be read. */
const char *digest_file(struct scope *scope, const char *path);
