/* A worker's process, as the front sees it. */
#pragma once

#include "server/pool/channel.h"

#include <sys/types.h>

struct process {
    pid_t id;
    int channel;
};

/* False, with errno set, if it could not be started. */
bool process_start(struct process *process, const struct worker_setup *setup);

/* Whether it is stopped or dead. */
bool process_is_halted(const struct process *process);
/* The seconds of CPU time that it has used, or -1 if the system does not say. */
double process_work(const struct process *process);

/* Gives it `patience` milliseconds to leave, kills it and reaps it. Returns its wait status. */
int process_end(const struct process *process, int patience);
