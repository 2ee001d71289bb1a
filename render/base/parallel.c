#include "render/base/parallel.h"

#include "render/base/cgroup.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* Bands are a power of two high, so that they cut through few tiles. */
enum {
    THINNEST_BAND = 8,
    THICKEST_BAND = 64,
    WANTED_BANDS = 24
};

struct loop {
    void (*task)(void *, int);
    void *context;
    int count, started, finished;
    struct loop *older;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_news; /* for the pool's threads, and for the loops' callers */
    struct loop *open;                 /* those with tasks to start, from the newest */
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

int core_count(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (int)fmin(cores, ceil(cgroup_own().cores));
}

/* Runs a task of the newest loop, or else waits. Called, and returns, with the lock held. */
static void run_or_wait(pthread_cond_t *signal) {
    struct loop *loop = pool.open;
    if (!loop) {
        pthread_cond_wait(signal, &pool.lock);
        return;
    }
    int index = loop->started++;
    if (loop->started == loop->count)
        pool.open = loop->older;
    pthread_mutex_unlock(&pool.lock);
    loop->task(loop->context, index);
    pthread_mutex_lock(&pool.lock);
    if (++loop->finished == loop->count)
        pthread_cond_broadcast(&pool.has_news);
}

static void *run_thread(void *unused) {
    pthread_mutex_lock(&pool.lock);
    while (true)
        run_or_wait(&pool.has_work);
    return unused;
}

static void start_threads(void) {
    pthread_t thread;
    for (int i = core_count(); i > 1; i--)
        if (pthread_create(&thread, NULL, run_thread, NULL) == 0)
            pthread_detach(thread);
}

void parallel_for(int count, void (*task)(void *context, int index), void *context) {
    if (count == 1)
        task(context, 0);
    if (count <= 1)
        return;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_threads);
    pthread_mutex_lock(&pool.lock);
    struct loop loop = {task, context, count, .older = pool.open};
    pool.open = &loop;
    pthread_cond_broadcast(&pool.has_work);
    pthread_cond_broadcast(&pool.has_news);
    while (loop.finished < count)
        run_or_wait(&pool.has_news);
    pthread_mutex_unlock(&pool.lock);
}

struct bands {
    struct rect area;
    int rows;
    void (*task)(void *, struct rect);
    void *context;
};

static void run_band(void *context, int index) {
    const struct bands *bands = context;
    bands->task(bands->context, rect_band(bands->area, bands->rows, index));
}

void parallel_bands(struct rect area, void (*task)(void *context, struct rect band),
                    void *context) {
    int rows = THICKEST_BAND;
    while (rows > THINNEST_BAND && rows * WANTED_BANDS > area.height)
        rows /= 2;
    parallel_for(rect_is_empty(area) ? 0 : divide_up(area.height, rows), run_band,
                 &(struct bands){area, rows, task, context});
}

struct trial {
    struct scope *scope;
    scoped_task *task;
    void *context;
    int index;
    struct error *error; /* NULL unless it failed */
};

static void call_task(struct scope *scope, void *context) {
    const struct trial *trial = context;
    trial->task(scope, trial->context, trial->index);
}

static void run_trial(void *trials, int index) {
    struct trial *trial = (struct trial *)trials + index;
    struct error error;
    if (!scope_try(trial->scope, call_task, trial, &error))
        trial->error = scope_copy(trial->scope, &error, sizeof error);
}

void parallel_try(struct scope *scope, int count, scoped_task *task, void *context) {
    struct trial *trials = NEW(scope, struct trial, count);
    for (int i = 0; i < count; i++)
        trials[i] = (struct trial){scope_create_child(scope), task, context, i};
    parallel_for(count, run_trial, trials);
    for (int i = 0; i < count; i++)
        if (trials[i].error)
            fail_with(scope, trials[i].error);
}
