#pragma once

#include "render/base/scope.h"

/* The line of valid JSON on which a pointer's target stands, or else the nearest thing above it. */
int json_line(struct scope *scope, struct bytes text, const char *pointer);
