/*
 * How a parent and a worker talk: fixed-size messages on a socket, each with at most one file.
 *
 * The parent sends a `worker_setup`, and the worker a `reply` once it is ready or has failed. Then
 * each `task` gets one `reply`. Both ends are the same binary, so structs cross as they are.
 */
#pragma once

#include "api/engine.h"

struct worker_setup {
    int device;
    size_t memory; /* bytes that a task may allocate */
    int file;      /* or -1. Fields: the folder of assets, then each plugin's path and bytes. */
};

enum task_kind {
    TASK_RENDER,
    TASK_EXPORT,
    TASK_INSPECT,
    TASK_DIFF,
    TASK_UNPACK,
    TASK_PROBE, /* a test draw; it has no file */
};

struct task {
    int file; /* or -1. Fields: the content type, each override's path and value. Then the body. */
    enum task_kind kind;
    size_t override_count;
    bool is_compressed; /* the body, as by Content-Encoding */
    double most_work;   /* as LIMIT_WORK counts it; with more it is declined. 0 for any */
    size_t index;       /* for a forked worker: which of the jobs that it inherited */
};

/* Its file starts with the result's `size` bytes. */
struct reply {
    bool failed;
    bool declined;      /* it is more than the task's `most_work`, so there is no result or error */
    bool needs_restart; /* the worker lost its GL context, or cannot free its memory */
    struct error error;
    size_t size;
    char media_type[64], water[256], reduced[256], guessed[2048],
        level[128]; /* as in `struct result` */
    bool dry;
    struct stage_times times;
    char renderer[256];           /* empty if no worker answered */
    struct shader_counts shaders; /* of this task alone */
};

/* Describes the result in `reply`, and returns its file, which the scope owns. */
int reply_fill(struct scope *scope, struct reply *reply, const struct result *result);

enum channel_event {
    CHANNEL_MESSAGE,
    CHANNEL_CLOSED,
    CHANNEL_CLOSED_UNREAD, /* the other end never took the last message sent to it */
};

/* `file` is -1 for none, and stays the caller's. False if the other end is gone. */
bool channel_send(int channel, const void *message, size_t size, int file);
/* Waits for a message. `*file` becomes the caller's, or -1; pass NULL to take none. */
enum channel_event channel_receive(int channel, void *message, size_t size, int *file);

/* A field of a file is its size, its bytes and a zero byte, so the reader copies nothing. */
void field_write(struct scope *scope, int file, struct bytes field);
/* Take the first field off `rest`. */
struct bytes field_read(struct bytes *rest);
const char *field_read_text(struct bytes *rest);
