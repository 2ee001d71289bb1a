#pragma once

#include "api/diff/compare.h"
#include "render/frames/sequence.h"

/* An APNG of three panels: before, after, and what differs. It plays both renders again. */
struct pieces comparison_picture(struct scope *scope, const struct comparison *comparison);
