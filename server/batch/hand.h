/* One process of a crew, and what it sends back for each job's index that it receives. */
#pragma once

#include "server/batch/crew.h"

/*
 * Unless it is `helpless`, it comes with a file: the path and the digest of each use, each ended by
 * a zero byte, and then the result.
 */
struct hand_reply {
    bool failed;
    bool helpless; /* it has no renderer */
    struct error error;
    size_t use_count;
    bool dry;
    char media_type[64];
    char reduced[256];
    char guessed[2048];
};

noreturn void hand_work(const struct crew_plan *plan, int channel);

/* The outcome lives in `scope`, and takes `file`. */
struct outcome hand_read_reply(struct scope *scope, const struct hand_reply *reply, int file);
