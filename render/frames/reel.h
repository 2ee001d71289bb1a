#pragma once

#include "render/encode/film.h"
#include "render/frames/stage.h"
#include "render/gl/renderer.h"

/* Renders the stage's frames into an encoder, and returns what that makes of them. */
struct pieces reel_run(struct scope *scope, struct renderer *renderer, const struct stage *stage,
                       const struct encoder *encoder);
