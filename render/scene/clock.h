/* Time. Everything that moves repeats with the loop; free-running time is a very long loop. */
#pragma once

#include "render/scene/scene.h"

struct clock {
    double period; /* of the loop, in seconds */
    double time;   /* from 0 up to the period */
};

int frames_to_render(const struct output *output);
struct clock clock_at(const struct output *output, int frame);

/* The whole number of cycles, of about `seconds` each, that fit the loop. */
double clock_cycles(struct clock clock, double seconds);
/* How far, from 0 up to 1, through a cycle of about `seconds` that is stretched to fit the loop. */
double clock_turn(struct clock clock, double seconds);

const struct cel *tile_cel(const struct tile *tile, struct clock clock);
