#pragma once

#include "api/maps/ldtk/layer.h"

void ldtk_read_intgrid(struct layer_reader *reader, bool drawn);
