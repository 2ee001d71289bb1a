/* The files that a scene uses, under names that lead a service to the same ones. */
#pragma once

#include "api/scene/catalog.h"
#include "api/scene/request.h"

struct named_upload {
    struct request request; /* with the names to send */
    struct names origins;   /* the local path of each of its files, in their order */
};

/* Whether `scene_read` succeeds. */
bool scene_try(struct scope *scope, const struct catalog *catalog, const struct request *request,
               struct error *error);

/* `request` has been read. The names show as few of the local folders as will do. */
struct named_upload upload_collect(struct scope *scope, const struct catalog *catalog,
                                   const struct request *request);

/* A message of the service's, with the local paths in place of the names that it was sent. */
const char *upload_local_path(const struct named_upload *upload, const char *name);
const char *upload_local_text(struct scope *scope, const struct named_upload *upload,
                              const char *text);
