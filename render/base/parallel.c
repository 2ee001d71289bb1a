#include "render/base/parallel.h"

#include "render/base/cgroup.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work, all_done;
    void (*task)(void *, int);
    void *context;
    int count, started, finished;
} loop = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .has_work = PTHREAD_COND_INITIALIZER,
          .all_done = PTHREAD_COND_INITIALIZER};

int core_count(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (int)fmin(cores, ceil(cgroup_own().cores));
}

/* Called, and returns, with the lock held. */
static void run_tasks(void) {
    while (loop.started < loop.count) {
        int index = loop.started++;
        pthread_mutex_unlock(&loop.lock);
        loop.task(loop.context, index);
        pthread_mutex_lock(&loop.lock);
        if (++loop.finished == loop.count)
            pthread_cond_signal(&loop.all_done);
    }
}

static void *run_thread(void *unused) {
    pthread_mutex_lock(&loop.lock);
    while (true) {
        run_tasks();
        pthread_cond_wait(&loop.has_work, &loop.lock);
    }
    return unused;
}

static void start_threads(void) {
    pthread_t thread;
    for (int i = core_count(); i > 1; i--)
        if (pthread_create(&thread, NULL, run_thread, NULL) == 0)
            pthread_detach(thread);
}

void parallel_for(int count, void (*task)(void *context, int index), void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_threads);
    pthread_mutex_lock(&loop.lock);
    loop.task = task;
    loop.context = context;
    loop.count = count;
    loop.started = loop.finished = 0;
    if (count > 1)
        pthread_cond_broadcast(&loop.has_work);
    run_tasks();
    while (loop.finished < count)
        pthread_cond_wait(&loop.all_done, &loop.lock);
    pthread_mutex_unlock(&loop.lock);
}
