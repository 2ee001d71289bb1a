/* Renders a stage's frames, as often as they are asked for. */
#pragma once

#include "render/encode/film.h"
#include "render/frames/stage.h"
#include "render/gl/renderer.h"

struct reel;

/* Holds the renderer's planes until the scope ends, so only one reel at a time can play. */
struct reel *reel_create(struct scope *scope, struct renderer *renderer, const struct stage *stage);

const struct film *reel_film(const struct reel *reel);

/*
 * Hands every `step`th frame to `take`, a batch at a time, for as long as that returns true. It may
 * change the frames. Returns whether it took them all.
 */
bool reel_play(struct scope *scope, struct reel *reel, int step,
               bool (*take)(void *context, struct batch batch), void *context);
