/* What a user asks for, the same from the command line and over HTTP. */
#pragma once

#include "api/files/bundle.h"

/* A dotted path and its value, which is read as JSON where it parses and as a string otherwise. */
struct override {
    const char *path;
    const char *value;
};

VECTOR_TYPE(overrides, struct override);

/* An HTTP request as it came. */
/* A copy with one more, which comes last and so wins. */
struct overrides overrides_with(struct scope *scope, struct overrides overrides, const char *path,
                                const char *value);

struct upload {
    const char *content_type; /* or NULL */
    struct overrides parameters;
    struct bytes body;
};

struct request {
    struct bundle *files;
    const struct file *scene; /* the scene's JSON, or NULL */
    const struct file *map;   /* or NULL: the tilemap to use when nothing else names one */
    struct overrides overrides;
    struct bundle *disk; /* or NULL: what was read from the disk, be it `files` or their archive */
    struct names maps;   /* the paths of all maps in an upload or an archive */
    struct names scenes; /* of all its scenes, if there are several and nothing picks one */
    const char *scene_filename;         /* or NULL: what the sender calls the part "scene" */
    const char *target;                 /* of an export; NULL for a render */
    const struct project_file *project; /* or NULL, to have it sought */
};

/* A scene, a map or image that stands for one, or an archive of files, on the disk. */
struct request request_from_path(struct scope *scope, const char *path);
/* The same for a file that has been read already, and need not be on the disk. */
struct request request_from_file(struct scope *scope, const struct file *file);

/* The body of an HTTP request, which must outlive the result. `content_type` may be NULL. */
struct request request_from_upload(struct scope *scope, const char *content_type,
                                   struct bytes body);
