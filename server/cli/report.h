/* Results and errors in the words of the command line. */
#pragma once

#include "api/engine.h"
#include "api/scene/project.h"

/* The place and then the detail, as one line. */
const char *report_error(struct scope *scope, const struct error *error);

/* What the user should know of a render that succeeded; usually nothing. `brief` omits advice. */
struct names report_remarks(struct scope *scope, const struct result *result, bool brief);

/* Prints the patterns of a project file, or of NULL, that match nothing. */
void report_unmatched(struct scope *scope, const struct bundle *files,
                      const struct project_file *project);
