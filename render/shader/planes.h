/*
 * The pictures that a shader reads. Each covers the prepared scene's window, with four bytes to a
 * canvas pixel, so it survives as an 8-bit PNG that is read with no filter.
 */
#pragma once

enum plane {
    /* The art under the water. Alpha is the distance to the shore in quarters of a map pixel. */
    PLANE_ART,
    /* Everything that stands, upside down. */
    PLANE_REFLECTIONS,
    /* The map and the sprites, with no water shaded. */
    PLANE_SCENERY,
    /*
     * Of the sprites that stay in one place. Red and green are the distances to the nearest two, as
     * 4 * (distance + 4), and the low and high halves of alpha are the phases of their rings. Blue
     * is the distance to where one meets the water, in eighths of a map pixel.
     */
    PLANE_RIPPLES,
    /* Red and green are the current along x and y, as 128 + 127 * value. */
    PLANE_FLOW,
    /* The pool's left edge and its width, in canvas pixels: two bytes each, the low one first. */
    PLANE_POOLS_ACROSS,
    /* Its top edge and its height, likewise. */
    PLANE_POOLS_DOWN,
    /*
     * Red and green are 255 less the distances to a waterfall's lip and foot, in quarters of a map
     * pixel. Blue is 0 but in a fall, where it is the period of the art, or 1 if that is animated.
     * Alpha is the height of the churn.
     */
    PLANE_FALLS,
    /* The light of all lamps together. */
    PLANE_LAMPS,
    /* The colour of the lamp whose streak is strongest here. Alpha is that strength. */
    PLANE_STREAKS,
    /*
     * Red is how near the foot of a rock or a post is: 255 there, and 0 from 8 map pixels on. Green
     * is the shadow of a deck, blue how much a thing churns the current, and alpha its lee.
     */
    PLANE_OBSTACLES,
    PLANE_COUNT,
};

extern const struct plane_row {
    const char *name; /* in GLSL */
    unsigned field;   /* that it is made for; 0 if it always is */
} plane_table[PLANE_COUNT];
