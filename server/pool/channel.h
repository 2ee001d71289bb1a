/*
 * How the front and a worker talk: fixed-size messages on a socket, each with at most one file.
 *
 * The front sends a `worker_setup`, and the worker a `reply` once it is warm or has failed. Then
 * each `order` gets one `reply`. Both ends are the same binary, so structs cross as they are.
 */
#pragma once

#include "api/engine.h"

#include <limits.h>

struct worker_setup {
    int device;
    size_t memory;         /* bytes that a job may allocate */
    int plugins;           /* the file that comes with it: a snapshot */
    char assets[PATH_MAX]; /* a folder, or empty */
};

/* Comes with the result's file, unless it failed. */
struct reply {
    bool failed;
    bool handed_back; /* it is more than the order's `most_work`, so there is no result or error */
    bool spent;       /* the worker is to be replaced */
    struct error error;
    size_t size;
    char media_type[64];
    char water[256];    /* as in `struct result`, or empty */
    char reduced[128];  /* likewise */
    char guessed[1024]; /* the header Tarn-Guessed, or empty */
    bool dry;
    struct stage_times times;
    char renderer[256];           /* empty if no worker answered */
    struct shader_counts shaders; /* of this order alone */
};

enum channel_event {
    CHANNEL_MESSAGE,
    CHANNEL_CLOSED,
    CHANNEL_CLOSED_UNREAD, /* the other end never took the last message sent to it */
};

/* `file` is -1 for none, and stays the caller's. False if the other end is gone. */
bool channel_send(int channel, const void *message, size_t size, int file);

/* Waits for a message. `*file` becomes the caller's, or -1; pass NULL to take none. */
enum channel_event channel_receive(int channel, void *message, size_t size, int *file);
