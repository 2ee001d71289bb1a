/* The documents that follow from the catalog, for the service and the command line alike. */
#pragma once

#include "api/scene/catalog.h"

/* NULL if there is no such document. */
const char *document_write(struct scope *scope, const struct catalog *catalog, const char *name);
