/* Renders a prepared scene's frames, as often as they are asked for. */
#pragma once

#include "render/frames/sequence.h"
#include "render/gl/renderer.h"
#include "render/prepare/prepare.h"

struct frame_source;

/* Holds the renderer's planes until the scope ends, so only one source at a time can run. */
struct frame_source *frame_source_create(struct scope *scope, struct renderer *renderer,
                                         const struct prepared_scene *prepared);

const struct sequence *frame_source_sequence(const struct frame_source *source);

/*
 * Hands every `step`th frame to `take`, a batch at a time, for as long as that returns true. It may
 * change the frames. Returns whether it took them all.
 */
bool frame_source_run(struct scope *scope, struct frame_source *source, int step,
                      bool (*take)(void *context, struct frame_batch batch), void *context);
