/*
 * Holding workers up, and seeing what a service holds. A stopped worker is soon replaced, and a
 * spare soon takes a small request, so only a long job is sure to be there still when a test looks.
 */
#pragma once

#include "tests/server/harness.h"

#include <glob.h>

/* Days of CPU time in constant memory. It needs `allow_long_jobs`. */
#define LONG_JOB "?water.busy_loop=true&output.frames=3600&output.scale=8&output.smooth=true"

static inline void allow_long_jobs(void) {
    setenv("TARN_EFFECTS", "tests/server/busy_loop", true);
    setenv("TARN_DEVICE", "cpu", true); /* a GPU's watchdog would end them */
}

/* The client goes away without its answer. */
static inline void call_abandon(struct call call) {
    kill(call.id, SIGKILL);
    ck_assert_int_eq(exit_status(call.id), 128 + SIGKILL);
}

/* After this, the front has acted on what it had begun to read. */
static inline void catch_up(const struct service *service) {
    ck_assert_int_eq(ask(service, "/healthz", NULL).status, 200);
}

/* A worker maps an upload's file for as long as it works on it. */
static inline bool is_rendering(pid_t worker) {
    return TEST_RUN("grep", "-q", "tarn-upload", FORMAT("/proc/%d/maps", worker)).status == 0;
}

/* How many uploads and results the front holds. */
static inline int files_held(const struct service *service) {
    glob_t found;
    ck_assert_int_eq(glob(FORMAT("/proc/%d/fd/*", service->id), 0, NULL, &found), 0);
    int count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char target[64] = "";
        count += readlink(found.gl_pathv[i], target, sizeof target - 1) > 0 &&
                 (strstr(target, "memfd:tarn-upload") || strstr(target, "memfd:tarn-result"));
    }
    globfree(&found);
    return count;
}
