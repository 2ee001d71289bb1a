/* The state of the folder of shared art, so that no result outlives a change to it. */
#pragma once

#include "server/digest.h"

/* Fails if the folder cannot be used. */
struct assets *assets_create(struct scope *scope, const char *folder);

/* Differs after any change that a request could see. No file's content is read. */
struct digest assets_digest(struct assets *assets);
