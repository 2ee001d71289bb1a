/* A studio's own effects and styles, as a bundle for `catalog_create_with`. */
#pragma once

#include "api/files/bundle.h"

/* Holds the folder's .glsl and .json files, and gains the pictures that its styles name. */
struct bundle *plugins_read(struct scope *scope, const char *folder);

bool is_plugin(const char *path);
