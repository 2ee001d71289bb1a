/* One lister of frames for each format that can move. Each fills in an empty clip. */
#pragma once

#include "api/files/clip.h"
#include "api/files/decoders.h"

void png_list_frames(const struct decoding *job, struct clip *clip);
void gif_list_frames(const struct decoding *job, struct clip *clip);
void webp_list_frames(const struct decoding *job, struct clip *clip);

/* Fails past the limit on frames. */
void clip_add(const struct decoding *job, struct clip *clip, struct patch patch);
