/* Random numbers as pure functions of a seed and a position, so that no order of work matters. */
#pragma once

#include <stdint.h>

static inline uint32_t random_mix(uint32_t seed, uint32_t value) {
    uint32_t mixed = (seed ^ (seed >> 15)) * 0x2c1b3c6dU + value * 0x9e3779b1U + 0x7f4a7c15U;
    mixed = (mixed ^ (mixed >> 16)) * 0x85ebca6bU;
    mixed = (mixed ^ (mixed >> 13)) * 0xc2b2ae35U;
    return mixed ^ (mixed >> 16);
}

static inline uint32_t random_at(uint32_t seed, int x, int y) {
    return random_mix(random_mix(seed, (uint32_t)x), (uint32_t)y);
}

/* From 0 up to 1. */
static inline double random_unit(uint32_t seed, uint32_t value) {
    return random_mix(seed, value) / 4294967296.0;
}
