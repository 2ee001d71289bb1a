/* Which renderer to draw on. Free of EGL's and GL's types, so that any layer may include it. */
#pragma once

/* A device is one of these, or an index into EGL's list of devices. */
enum {
    DEVICE_AUTO = -1, /* a GPU if there is one */
    DEVICE_CPU = -2,
    DEVICE_GPU = -3,
};

struct shader_counts {
    long hits, misses;
};
