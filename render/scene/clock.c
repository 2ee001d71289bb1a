#include "render/scene/clock.h"

/* Long enough that nobody sees it repeat, short enough for a shader's floats to resolve. */
#define FREE_PERIOD 1200.0
/* Keeps a frame that falls on a boundary from landing either side of it by rounding. */
#define NUDGE 1e-9

static double fraction(double value) {
    return value - floor(value);
}

int frames_to_render(const struct output *output) {
    return output->format == FORMAT_PNG || output->show == SHOW_FLOW ? 1 : output->frames;
}

struct clock clock_at(const struct output *output, int frame) {
    double period = output->loop ? output->frames / output->fps : FREE_PERIOD;
    /* On a fine grid, so that one moment is the same number however it is reached. */
    double turns = round((output->time + frame / output->fps) / period * 0x1p32) / 0x1p32;
    return (struct clock){period, fraction(turns) * period};
}

double clock_cycles(struct clock clock, double seconds) {
    return fmax(1, round(clock.period / seconds));
}

double clock_turn(struct clock clock, double seconds) {
    return fraction((clock.time / clock.period + NUDGE) * clock_cycles(clock, seconds));
}

const struct cel *tile_cel(const struct tile *tile, struct clock clock) {
    const struct cel *cel = tile->cels, *last = cel + tile->cel_count - 1;
    if (cel == last)
        return cel;
    double length = 0;
    for (int i = 0; i < tile->cel_count; i++)
        length += tile->cels[i].seconds;
    double left = length > 0 ? clock_turn(clock, length) * length : -1;
    for (; cel < last && left >= cel->seconds; cel++)
        left -= cel->seconds;
    return cel;
}
