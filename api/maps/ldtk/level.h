#pragma once

#include "api/maps/ldtk/project.h"

struct map *ldtk_read_level(struct scope *scope, struct project *project, struct json_view json);
