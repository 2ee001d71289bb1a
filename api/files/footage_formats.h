/* One lister of frames for each format that can move. Each fills in empty footage. */
#pragma once

#include "api/files/decoders.h"
#include "api/files/footage.h"

void png_list_frames(const struct decoding *job, struct footage *footage);
void gif_list_frames(const struct decoding *job, struct footage *footage);
void webp_list_frames(const struct decoding *job, struct footage *footage);

/* Fails past the limit on frames. */
void footage_add(const struct decoding *job, struct footage *footage, struct patch patch);
