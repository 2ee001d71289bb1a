/* What a user is told was left dry. Only a report needs this, so a render does not pay for it. */
#pragma once

#include "render/find/find.h"

/* The doubts whose selectors would add to the scene's water, with the bounds of what they add. */
struct doubts doubts_check(struct scope *scope, const struct scene *scene);
