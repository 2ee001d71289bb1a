/* The routes that take a scene. The connection sleeps while a worker has its order. */
#include "server/http/caching.h"
#include "server/http/clients.h"
#include "server/http/record.h"
#include "server/http/routes.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

struct query {
    struct scope *scope;
    struct overrides overrides;
    const char *malformed; /* the name of a parameter that is no override */
};

/* Clients that are generated from the OpenAPI document may write PATH as overrides[PATH]. */
static const char *override_path(struct scope *scope, const char *name) {
    static const char start[] = "overrides[";
    size_t length = strlen(name);
    if (strncmp(name, start, strlen(start)) != 0 || name[length - 1] != ']')
        return name;
    return scope_format(scope, "%.*s", (int)(length - strlen(start) - 1), name + strlen(start));
}

static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size) {
    (void)kind;
    struct query *query = context;
    if (value && name_size && strlen(name) == name_size && strlen(value) == value_size)
        vector_push(query->scope, &query->overrides, {override_path(query->scope, name), value});
    else if (value || name_size) /* a stray & is harmless */
        query->malformed = name;
    return query->malformed ? MHD_NO : MHD_YES;
}

static void resume(void *context) {
    const struct exchange *exchange = context;
    MHD_resume_connection(exchange->connection);
}

static void close_result(void *object) {
    const struct job *job = object;
    if (job->result >= 0)
        close(job->result);
}

/* A small body that is already on its way costs little to read, and the cache may know it. */
static bool is_read_anyway(const struct exchange *exchange) {
    double size = exchange_declared_size(exchange);
    return size >= 0 && size <= SMALL_BODY_BYTES && !exchange_holds_body_back(exchange);
}

static bool is_compressed(struct exchange *exchange) {
    const char *encoding = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_ENCODING);
    if (!encoding || !*encoding || strcasecmp(encoding, "identity") == 0)
        return false;
    static const char *const known[] = {"gzip", "x-gzip", "zstd"};
    for (size_t i = 0; i < COUNT(known); i++)
        if (strcasecmp(encoding, known[i]) == 0)
            return true;
    exchange_add_header(exchange, MHD_HTTP_HEADER_ACCEPT_ENCODING, "gzip, zstd");
    fail(exchange->scope, ERROR_BAD_ENCODING,
         "tarn does not read the Content-Encoding \"%.200s\". Use gzip, zstd or none.", encoding);
}

static void begin(struct exchange *exchange) {
    struct scope *scope = exchange->scope;
    pool_check_open(scope, exchange->backend.pool);
    if (!is_read_anyway(exchange))
        pool_check_room(scope, exchange->backend.pool);
    struct query query = {.scope = scope};
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                                &query);
    if (query.malformed)
        fail(scope, ERROR_BAD_REQUEST,
             "The query parameter \"%.200s\" is not PATH=VALUE, as in output.frames=30, or holds a "
             "zero byte.",
             query.malformed);
    exchange->ticket.job = (struct job){
        .order = order_create(scope, exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE),
                              query.overrides.items, query.overrides.count),
        .finished = resume,
        .context = exchange,
        .result = -1};
    scope_defer(scope, close_result, &exchange->ticket.job);
    exchange->ticket.job.order.is_compressed = is_compressed(exchange);
    exchange->body_file = exchange->ticket.job.order.file;
    caching_begin(exchange, &query.overrides);
}

static void begin_inspection(struct exchange *exchange) {
    begin(exchange);
    exchange->ticket.job.order.purpose = PURPOSE_INSPECT;
}

static void begin_diff(struct exchange *exchange) {
    begin(exchange);
    exchange->ticket.job.order.purpose = PURPOSE_DIFF;
}

static void begin_unpacking(struct exchange *exchange) {
    begin(exchange);
    exchange->ticket.job.order.purpose = PURPOSE_UNPACK;
}

static void add_provenance(struct exchange *exchange) {
    struct record record = record_so_far(exchange);
    struct text timing = {.scope = exchange->scope};
    for (int stage = 0; stage < TIMED_COUNT; stage++)
        if (record.seconds[stage] > 0)
            text_add(&timing, "%s%s;dur=%.2f", timing.size ? ", " : "", timed_stage_names[stage],
                     record.seconds[stage] * 1000);
    exchange_add_header(exchange, "Tarn-Cache", cache_outcome_names[record.cache]);
    exchange_add_header(exchange, "Server-Timing", text_string(&timing));
}

/* NULL unless the client already has what `renderer` gives. */
static struct MHD_Response *not_modified(struct exchange *exchange, const char *renderer,
                                         bool exists) {
    const char *tag = caching_tag(exchange, renderer);
    if (!caching_is_held(exchange, tag, exists))
        return NULL;
    exchange->status = MHD_HTTP_NOT_MODIFIED;
    exchange_add_header(exchange, MHD_HTTP_HEADER_ETAG, tag);
    return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
}

static struct MHD_Response *deliver(struct exchange *exchange) {
    struct job *job = &exchange->ticket.job;
    const struct reply *reply = &job->reply;
    add_provenance(exchange);
    if (*reply->renderer)
        exchange_add_header(exchange, "Tarn-Renderer", reply->renderer);
    if (*reply->renderer && ticket_has_own_worker(&exchange->ticket))
        exchange_add_header(exchange, "Tarn-Shader-Cache",
                            scope_format(exchange->scope, "hits=%ld, misses=%ld",
                                         reply->shaders.hits, reply->shaders.misses));
    if (reply->failed)
        fail_with(exchange->scope, &reply->error);
    bool has_tag = !exchange->submitted || exchange->ticket.key_holds(exchange);
    struct MHD_Response *response = has_tag ? not_modified(exchange, reply->renderer, true) : NULL;
    if (response)
        return response;
    response = job->result < 0 ? NULL : MHD_create_response_from_fd64(reply->size, job->result);
    if (!response)
        fail(exchange->scope, ERROR_INTERNAL, "The service ran out of files or memory. Try again.");
    job->result = -1; /* the response closes it */
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, reply->media_type);
    if (has_tag)
        exchange_add_header(exchange, MHD_HTTP_HEADER_ETAG, caching_tag(exchange, reply->renderer));
    if (*reply->reduced)
        exchange_add_header(exchange, "Tarn-Reduced", reply->reduced);
    if (*reply->guessed)
        exchange_add_header(exchange, "Tarn-Guessed", reply->guessed);
    if (reply->dry)
        exchange_add_header(exchange, "Tarn-Dry", "true");
    if (*reply->water)
        exchange_add_header(exchange, "Tarn-Water", reply->water);
    return response;
}

static struct MHD_Response *answer(struct exchange *exchange) {
    if (exchange->submitted)
        return deliver(exchange);
    struct ticket *ticket = &exchange->ticket;
    ticket->key = fingerprint_finish(exchange->fingerprint);
    struct MHD_Response *response =
        not_modified(exchange, pool_renderer(exchange->backend.pool), false);
    if (response) {
        ticket->outcome = CACHE_HIT;
        add_provenance(exchange);
        return response;
    }
    /* Unpacked files are large and cheap, and would push renders out. */
    bool bypass = caching_is_declined(exchange) || ticket->job.order.purpose == PURPOSE_UNPACK;
    cache_submit(exchange->scope, exchange->backend.cache, ticket, bypass);
    if (ticket->outcome == CACHE_HIT)
        return deliver(exchange);
    exchange->submitted = true;
    MHD_suspend_connection(exchange->connection);
    return NULL;
}

const struct route render_route = {
    {"POST", "/v1/render", "render", "Renders a scene.", "image/png", .takes_scene = true},
    begin,
    answer,
};

const struct route inspect_route = {
    {"POST", "/v1/inspect", "inspect", "Says what a scene holds and where its water is.",
     "application/json", .takes_scene = true},
    begin_inspection,
    answer,
};

const struct route diff_route = {
    {"POST", "/v1/diff", "diff", "Compares two renders, or two archives of them.",
     "application/json"},
    begin_diff,
    answer,
};

const struct route unpack_route = {
    {"POST", "/v1/unpack", "unpack", "Gives the files of an archive, as a render would see them.",
     "application/json"},
    begin_unpacking,
    answer,
};
