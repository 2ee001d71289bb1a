/* What a request holds and where its water is, without drawing any. */
#pragma once

#include "api/scene/catalog.h"
#include "api/scene/request.h"

/* As docs/command-line.md describes it. The scope owns the result. */
json_t *inspect(struct scope *scope, const struct catalog *catalog, const struct request *request);
