/* The front process. It never parses an upload and never draws, so no request can crash it. */
#include "api/files/bytes.h"
#include "render/base/cgroup.h"
#include "render/base/geometry.h"
#include "render/base/log.h"
#include "render/base/parallel.h"
#include "server/cli/values.h"
#include "server/descriptor.h"
#include "server/http/access.h"
#include "server/http/assets.h"
#include "server/http/clients.h"
#include "server/http/daemon.h"
#include "server/http/metrics.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

enum {
    MOST_WORKERS = 256,
    MOST_AUTOMATIC_WORKERS = 8,
    BYTES_AN_AUTOMATIC_WORKER = 512 << 20,
    BYTES_A_WARM_WORKER = 128 << 20,
    LONGEST_TIMEOUT = 86400,
    LONGEST_QUEUE = 10000,
    MOST_CACHE_MEBIBYTES = 1 << 20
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

/* The plugins are read once, so that every worker has the same whatever the disk holds later. */
static int write_setup(struct scope *scope, const struct arguments *settings) {
    int file = memory_file_create(scope, "tarn-setup");
    field_write(scope, file, bytes_of(settings->assets ? settings->assets : ""));
    for (size_t i = 0; settings->plugins && i < bundle_count(settings->plugins); i++) {
        field_write(scope, file, bytes_of(bundle_file(settings->plugins, i)->path));
        field_write(scope, file, bundle_file(settings->plugins, i)->bytes);
    }
    return file;
}

/* Of what decides every answer: this very program, and the workers' setup. */
static struct digest service_digest(struct scope *scope, int setup) {
    struct scope *scratch = scope_create_child(scope);
    int program =
        descriptor_own(scratch, open("/proc/self/exe", O_RDONLY | O_CLOEXEC), "read this program");
    struct digest digest = digest_with((struct digest){0}, memory_file_map(scratch, program));
    digest = digest_with(digest, memory_file_map(scratch, setup));
    scope_destroy(scratch);
    return digest;
}

static void run(struct scope *scope, const void *values, const struct names *operands) {
    (void)operands;
    const struct arguments *settings = values;
    /* These stop the service even if its parent ignored them. SIGHUP stays as nohup left it. */
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    log_never_wait();
    struct rlimit files = {0};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});

    struct pool_options pool_options = settings->pool;
    struct worker_setup *setup = &pool_options.supervisor.setup;
    setup->memory = setup->memory ? setup->memory : automatic_memory(settings);
    /* The catalog comes first, since it adds the pictures that styles name to the plugins. */
    struct backend backend = {.catalog = catalog_create_with(scope, settings->plugins)};
    setup->file = write_setup(scope, settings);
    backend.pool = pool_create(scope, &pool_options);
    backend.cache = cache_create(scope, backend.pool, settings->cache_bytes);
    backend.digest = service_digest(scope, setup->file);
    backend.access = access_create(scope, &settings->address, settings->no_token);
    backend.metrics = metrics_create(scope);
    backend.assets = settings->assets ? assets_create(scope, settings->assets) : NULL;
    daemon_serve(scope, &settings->address, &backend);
}

#define AT(member) offsetof(struct arguments, member)

static const struct command_option options[] = {
    LISTEN_OPTION("Where to listen; port 0 takes any free port.", AT(address)),
    {.name = "workers",
     .value_name = "auto|N",
     .variable = "TARN_WORKERS",
     .fallback = "auto",
     .help = "How many requests render at once; auto is one for each core and 512 MiB, up to 8.",
     .read = read_workers,
     .offset = AT(pool.workers)},
    {.name = "queue",
     .value_name = "N",
     .variable = "TARN_QUEUE",
     .fallback = "64",
     .help = "How many requests may wait for a worker.",
     .read = read_queue,
     .offset = AT(pool.queue)},
    {.name = "timeout",
     .value_name = "SECONDS",
     .variable = "TARN_TIMEOUT",
     .fallback = "300",
     .help = "How long a request may take, its time in the queue included.",
     .read = read_timeout,
     .offset = AT(pool.timeout)},
    {.name = "worker-memory",
     .value_name = "auto|MIB",
     .variable = "TARN_WORKER_MEMORY",
     .fallback = "auto",
     .help = "How many mebibytes a render may allocate; auto is what the service leaves free.",
     .read = read_memory,
     .offset = AT(pool.supervisor.setup.memory)},
    {.name = "cache",
     .value_name = "MIB",
     .variable = "TARN_CACHE",
     .fallback = "256",
     .help = "How many mebibytes of results to keep for repeated requests; 0 for none.",
     .read = read_cache,
     .offset = AT(cache_bytes)},
    {.name = "no-token",
     .variable = "TARN_NO_TOKEN",
     .help = "Requires no token, even off loopback.",
     .read = read_flag,
     .offset = AT(no_token)},
    {.name = "assets",
     .value_name = "DIR",
     .variable = "TARN_ASSETS",
     .help = "A folder of shared art, for the files that a request does not carry.",
     .read = read_text,
     .offset = AT(assets)},
    EFFECTS_OPTION(AT(plugins)),
    DEVICE_OPTION(AT(pool.supervisor.setup.device)),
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
