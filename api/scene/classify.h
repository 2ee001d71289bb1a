/* What a file among others is meant to be, even if it is too damaged to be read as that. */
#pragma once

#include "api/maps/read.h"

/* As `file_kind`, but a damaged scene or map counts as one. */
enum file_kind file_classify(struct scope *scope, const struct file *file);

bool is_named_as_map(const char *path);
bool is_named_as_json(const char *path);

/* For a tarn.json that does not parse: false if it was rather meant as a scene or a map. */
bool is_damaged_project(struct scope *scope, const struct file *file);
