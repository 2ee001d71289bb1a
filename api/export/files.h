#pragma once

#include "api/output/formats.h"

/* What an export is made of. Names are paths within its folder. */
struct export_files {
    struct zip_entry *items;
    size_t count, capacity;
};

/* Twelve hexadecimal digits. Files named by them are shared if equal, and apart if not. */
const char *export_checksum(struct scope *scope, struct pieces content);

/* The text must last as long as the scope. */
void export_add_text(struct scope *scope, struct export_files *files, const char *path,
                     const char *text);

/* Indexed, if that loses nothing. Any thread may call it. */
struct pieces export_png(struct scope *scope, const struct image *image);
