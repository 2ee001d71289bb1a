#pragma once

#include "api/maps/ldtk/layer.h"

void ldtk_read_entities(struct layer_reader *reader);
