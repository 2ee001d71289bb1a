/* Finding water that no selector was given for. */
#pragma once

#include "render/find/find.h"
#include "render/find/select.h"

/* Adds the water that it finds to the selection. */
struct finding guess_water(struct selection *selection);
