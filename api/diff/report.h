/* What a diff found, as JSON and as text. The scope owns all results. */
#pragma once

#include "api/diff/compare.h"
#include "api/files/json.h"

json_t *report_create(struct scope *scope, int tolerance);
void report_add(json_t *report, json_t *entry);

/* Entries: for two renders, for the JSON of two sheets, and for one that has no partner. */
json_t *report_pair(struct scope *scope, const char *path, const struct comparison *comparison);
json_t *report_sheets(struct scope *scope, const char *path, bool same);
json_t *report_lone(struct scope *scope, const char *path, const char *status);

bool report_is_same(const json_t *report);
/* One line for each file that differs. */
const char *report_text(struct scope *scope, const json_t *report);
