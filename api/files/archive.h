/* Zip and tar archives, unpacked in memory. Nothing here touches a disk or runs a program. */
#pragma once

#include "api/files/bundle.h"

struct unpacked {
    VECTOR(struct file) files;
    double entries, size; /* of all that was met, kept or not, for the limits */
};

/* True also for the kinds that are known but not read. */
bool is_archive(struct bytes bytes);

/* Undoes a Content-Encoding, within the limit on bodies. */
struct bytes decompress_body(struct scope *scope, struct bytes body);

/* Adds the plain files. Links, devices, and what macOS leaves in archives are passed over. */
void unpack_archive(struct scope *scope, const struct file *file, struct unpacked *unpacked);

/* If one folder holds all the files, takes it off their paths. */
void unpacked_drop_top_folder(struct unpacked *unpacked);
