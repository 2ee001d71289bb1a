/* An archive's files as JSON, for clients that cannot unpack one themselves. */
#pragma once

#include "api/engine.h"

/* `{"files": {PATH: BASE64}}`, with just the files and paths that a render of `archive` sees. */
struct result unpack_upload(struct scope *scope, struct bytes archive);
