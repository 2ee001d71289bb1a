/*
 * The front process is one thread that waits on HTTP, the workers and signals together, so nothing
 * in it needs a lock. It never reads what an upload holds, and never draws.
 */
#include "render/base/cgroup.h"
#include "render/base/geometry.h"
#include "render/base/log.h"
#include "render/base/parallel.h"
#include "server/cli/values.h"
#include "server/descriptor.h"
#include "server/http/access.h"
#include "server/http/assets.h"
#include "server/http/caching.h"
#include "server/http/clients.h"
#include "server/http/daemon.h"
#include "server/http/metrics.h"
#include "server/pool/snapshot.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    MOST_WORKERS = 256,
    MOST_AUTOMATIC_WORKERS = 8,
    BYTES_AN_AUTOMATIC_WORKER = 512 << 20,
    BYTES_A_WARM_WORKER = 128 << 20,
    LONGEST_TIMEOUT = 86400,
    LONGEST_QUEUE = 10000,
    MOST_CACHE_MEBIBYTES = 1 << 20,
    LONGEST_WAIT_SECONDS = 60
};

struct arguments {
    struct address address;
    struct pool_options pool;
    struct bundle *plugins;
    const char *assets;
    bool no_token;
    size_t cache_bytes;
};

static void read_workers(struct scope *scope, const char *source, const char *text, void *target) {
    int affordable =
        (int)clamp(memory_size() / BYTES_AN_AUTOMATIC_WORKER, 1, MOST_AUTOMATIC_WORKERS);
    *(int *)target = strcmp(text, "auto") == 0 ? min_int(core_count(), affordable)
                                               : whole_number(scope, source, text, 1, MOST_WORKERS);
}

static void read_queue(struct scope *scope, const char *source, const char *text, void *target) {
    *(int *)target = whole_number(scope, source, text, 0, LONGEST_QUEUE);
}

static void read_timeout(struct scope *scope, const char *source, const char *text, void *target) {
    *(int *)target = whole_number(scope, source, text, 1, LONGEST_TIMEOUT);
}

/* 0 stands for auto, which depends on other options. */
static void read_memory(struct scope *scope, const char *source, const char *text, void *target) {
    if (strcmp(text, "auto") != 0)
        *(size_t *)target = (size_t)whole_number(scope, source, text, 1, MOST_CACHE_MEBIBYTES)
                            << 20;
}

/* So that a lone render meets its own limit before the kernel has to kill. */
static size_t automatic_memory(const struct arguments *settings) {
    double taken = (double)settings->cache_bytes + clients_most_bytes() +
                   (settings->pool.workers + 1.0) * BYTES_A_WARM_WORKER;
    return (size_t)clamp(memory_size() - taken, memory_size() / 4, (double)(SIZE_MAX / 2));
}

static void read_cache(struct scope *scope, const char *source, const char *text, void *target) {
    *(size_t *)target = (size_t)whole_number(scope, source, text, 0, MOST_CACHE_MEBIBYTES) << 20;
}

/*
 * A descriptor that becomes readable when the service is told to stop. Terminals and systemd signal
 * the whole group, so it matters that workers inherit the mask.
 */
static int watch_signals(struct scope *scope) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD,
           SIG_DFL); /* if ignored, a dead worker's id could be reused before it is reaped */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        sigaddset(&stops, SIGHUP);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    return descriptor_own(scope, signalfd(-1, &stops, SFD_CLOEXEC), "watch for signals");
}

static void allow_more_files(void) {
    struct rlimit files = {0};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* After one signal it finishes what it has accepted. A second ends that. */
static void serve(struct scope *scope, struct pool *pool, struct daemon *daemon, int signals) {
    enum {
        SIGNALS,
        HTTP,
        FIRST_WORKER = HTTP + DAEMON_WATCHES
    };
    size_t count = FIRST_WORKER + pool_watch_count(pool);
    struct pollfd *watches = NEW(scope, struct pollfd, count);
    watches[SIGNALS] = (struct pollfd){.fd = signals, .events = POLLIN};
    for (int stops = 0; stops < 2;) {
        pool_run(scope, pool, watches + FIRST_WORKER);
        daemon_run(daemon);
        if (stops && !daemon_owes_answers(daemon))
            return;
        double wait =
            fmin(pool_watch(pool, watches + FIRST_WORKER), daemon_watch(daemon, watches + HTTP));
        if (poll(watches, count, ceil_int(clamp(wait, 0, LONGEST_WAIT_SECONDS) * 1000)) < 0 &&
            errno != EINTR)
            system_check(scope, -1, "wait for requests");
        struct signalfd_siginfo info;
        /* A terminal that closes may send two hangups, and neither asks for haste. */
        if (watches[SIGNALS].revents && read(signals, &info, sizeof info) > 0 &&
            !(stops && info.ssi_signo == SIGHUP)) {
            log_line(stops++ ? "stopping at once" : "stopping");
            pool_close(pool);
        }
    }
}

static void run(struct scope *scope, const void *values, const struct names *operands) {
    (void)operands;
    const struct arguments *settings = values;
    int signals = watch_signals(scope);
    log_never_wait();
    allow_more_files();
    const struct catalog *catalog = catalog_create_with(scope, settings->plugins);
    struct pool_options pool_options = settings->pool;
    if (!pool_options.setup.memory)
        pool_options.setup.memory = automatic_memory(settings);
    pool_options.setup.plugins = snapshot_create(scope, settings->plugins);
    snprintf(pool_options.setup.assets, PATH_MAX, "%s", settings->assets ? settings->assets : "");
    struct pool *pool = pool_create(scope, &pool_options);
    struct backend backend = {pool, catalog, cache_create(scope, pool, settings->cache_bytes),
                              service_digest(scope, pool_options.setup.plugins)};
    backend.access = access_create(scope, &settings->address, settings->no_token);
    backend.metrics = metrics_create(scope);
    backend.assets = settings->assets ? assets_create(scope, settings->assets) : NULL;
    struct daemon *daemon = daemon_create(scope, &settings->address, backend);
    serve(scope, pool, daemon, signals);
}

static const struct command_option options[] = {
    LISTEN_OPTION("Where to listen; port 0 takes any free port.",
                  offsetof(struct arguments, address)),
    {.name = "workers",
     .value_name = "auto|N",
     .variable = "TARN_WORKERS",
     .fallback = "auto",
     .help = "How many requests render at once; auto is one for each core and 512 MiB, up to 8.",
     .read = read_workers,
     .offset = offsetof(struct arguments, pool.workers)},
    {.name = "queue",
     .value_name = "N",
     .variable = "TARN_QUEUE",
     .fallback = "64",
     .help = "How many requests may wait for a worker.",
     .read = read_queue,
     .offset = offsetof(struct arguments, pool.queue)},
    {.name = "timeout",
     .value_name = "SECONDS",
     .variable = "TARN_TIMEOUT",
     .fallback = "300",
     .help = "How long a request may take, its time in the queue included.",
     .read = read_timeout,
     .offset = offsetof(struct arguments, pool.timeout)},
    {.name = "worker-memory",
     .value_name = "auto|MIB",
     .variable = "TARN_WORKER_MEMORY",
     .fallback = "auto",
     .help = "How many mebibytes a render may allocate; auto is what the service leaves free.",
     .read = read_memory,
     .offset = offsetof(struct arguments, pool.setup.memory)},
    {.name = "cache",
     .value_name = "MIB",
     .variable = "TARN_CACHE",
     .fallback = "256",
     .help = "How many mebibytes of results to keep for repeated requests; 0 for none.",
     .read = read_cache,
     .offset = offsetof(struct arguments, cache_bytes)},
    {.name = "no-token",
     .variable = "TARN_NO_TOKEN",
     .help = "Requires no token, even off loopback.",
     .read = read_flag,
     .offset = offsetof(struct arguments, no_token)},
    {.name = "assets",
     .value_name = "DIR",
     .variable = "TARN_ASSETS",
     .help = "A folder of shared art, for the files that a request does not carry.",
     .read = read_text,
     .offset = offsetof(struct arguments, assets)},
    EFFECTS_OPTION(offsetof(struct arguments, plugins)),
    DEVICE_OPTION(offsetof(struct arguments, pool.setup.device)),
    LIMIT_OPTION,
};

const struct command serve_command = {
    .name = "serve",
    .summary = "Runs the HTTP service.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
