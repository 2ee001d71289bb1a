/* Counts since the service started, in Prometheus's text format. No label holds a client's text. */
#pragma once

#include "server/http/record.h"

struct metrics *metrics_create(struct scope *scope);

void metrics_add(struct metrics *metrics, const struct record *record);

const char *metrics_write(struct scope *scope, const struct backend *backend);
