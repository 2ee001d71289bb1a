#pragma once

#include "api/output/result.h"
#include "api/scene/request.h"

/* A diff of the parts `before` and `after`, with the options `tolerance` and `format`. */
struct result diff_upload(struct scope *scope, const struct upload *upload);
