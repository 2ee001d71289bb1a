/* Compares two renders, or two folders of them, the same from the command line and over HTTP. */
#pragma once

#include "api/diff/report.h"

#define DIFF_TOLERANCE "2"

/* Ends the name of a gallery's light copy of a render, which a folder's diff passes over. */
#define GALLERY_VIDEO ".gallery.webm"

struct side {
    const char *name;
    bool is_folder;
    const char *top;           /* of an archive: the one folder that holds all its files, or NULL */
    VECTOR(struct file) files; /* of a folder, by their paths in it; or else the one render */
    /* Set for a folder on the disk, whose files have no bytes until this reads them. */
    struct bytes (*read)(struct scope *scope, const char *path);
};

/* A render, or an archive that stands for a folder. */
struct side side_from_file(struct scope *scope, struct file file);

struct diff {
    struct side before, after;
    int tolerance;
    bool shares_limit; /* all pairs together keep to the limit on work */
    /* Or NULL. Called for each pair, with a scope that ends with it; `path` is in the folders. */
    void (*compared)(struct scope *scope, const struct comparison *comparison, const char *path,
                     void *context);
    void *context;
};

struct report diff_run(struct scope *scope, struct diff diff);
