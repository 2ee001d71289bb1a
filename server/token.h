/* The bearer token that a service asks for and its clients send. */
#pragma once

#include "render/base/scope.h"

#define TOKEN_VARIABLE "TARN_TOKEN"

/* NULL if the variable is unset or empty. Fails if a header could not hold it. */
const char *token_from_environment(struct scope *scope);

/* `size` bytes of the system's randomness, in hexadecimal. */
const char *token_random(struct scope *scope, size_t size);
