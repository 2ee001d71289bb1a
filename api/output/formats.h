/* The encoder of each format. */
#pragma once

#include "render/frames/sequence.h"

/* A PNG of several frames is an APNG. */
extern const struct encoder png_encoder, gif_encoder, webp_encoder, webm_encoder;

/* Gives each frame to an encoding of its own, of a sequence of one frame. Returns their bytes. */
size_t png_add_stills(void *const *states, struct frame_batch batch);

/* One image, with the zoom, the palette and the compression of a sequence. */
struct pieces png_write(struct scope *scope, const struct image *image,
                        const struct sequence *like);

/* These are several files, and so a zip. Their names start with the sequence's. */

/* NAME.png, a grid of the frames, and NAME.json, which describes it as Aseprite would. */
extern const struct encoder sheet_encoder;
/* NAME-0001.png and so on. */
extern const struct encoder frames_encoder;

struct zip_entry {
    const char *name; /* UTF-8 */
    struct pieces content;
};

/* Stored, with no dates, so that the bytes follow from the entries. It shares their pieces. */
struct pieces zip_write(struct scope *scope, const struct zip_entry *entries, size_t count);
