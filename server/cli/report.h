/* Results and errors in the words of the command line. */
#pragma once

#include "api/engine.h"

/* The place and then the detail, as one line. */
const char *report_error(struct scope *scope, const struct error *error);

/* What the user should know of a render that succeeded; usually nothing. `brief` omits advice. */
struct names report_remarks(struct scope *scope, const struct result *result, bool brief);
