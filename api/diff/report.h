/* What a diff found, as JSON and as text. The scope owns all results. */
#pragma once

#include "api/diff/compare.h"
#include "api/files/json.h"

struct report {
    json_t *json;
    struct text text; /* one line for each file that differs */
};

struct report report_create(struct scope *scope, int tolerance);

/* Entries: for two renders, for the JSON of two sheets, and for a file that only one side has. */
void report_pair(struct report *report, const char *path, const struct comparison *comparison);
void report_sheets(struct report *report, const char *path, bool same);
/* A lossy video spreads a change over pixels that had none, so only its bytes are compared. */
void report_videos(struct report *report, const char *path, bool same);
void report_unpaired(struct report *report, const char *path, const char *status);
