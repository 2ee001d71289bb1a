#include "server/http/uploads.h"

#include "api/files/bytes.h"
#include "server/descriptor.h"
#include "server/http/assets.h"
#include "server/http/body_hash.h"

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
    const struct pool_job *job = object;
    if (job->result >= 0)
        close(job->result);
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

static bool key_is_current(void *context) {
    const struct exchange *exchange = context;
    struct assets *assets = exchange->backend->assets;
    return !assets || digests_equal(assets_digest(assets), exchange->assets_at_start);
}

/* Writes a field of the task, and adds it to the key. */
static void add_field(struct exchange *exchange, const char *text) {
    field_write(exchange->scope, exchange->work.job.task.file, bytes_of(text));
    exchange->work.key = digest_with(exchange->work.key, bytes_of(text));
}

void upload_begin(struct exchange *exchange) {
    struct scope *scope = exchange->scope;
    const struct backend *backend = exchange->backend;
    pool_check_open(scope, backend->pool);
    /* A small body that is already on its way costs little to read, and the cache may know it. */
    double size = exchange_declared_size(exchange);
    if (size < 0 || size > SMALL_BODY_BYTES || exchange_expects_continue(exchange))
        pool_check_room(scope, backend->pool);
    struct query query = {.scope = scope};
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                                &query);
    if (query.malformed)
        fail(scope, ERROR_BAD_REQUEST,
             "The query parameter \"%.200s\" is not PATH=VALUE, as in output.frames=30, or holds a "
             "zero byte.",
             query.malformed);
    struct task task = {memory_file_create(scope, "tarn-upload"), exchange->route->task,
                        query.overrides.count, is_compressed(exchange)};
    struct cache_request *work = &exchange->work;
    *work = (struct cache_request){{task, resume, exchange, .result = -1},
                                   .key_is_current = key_is_current};
    scope_defer(scope, close_result, &work->job);

    if (backend->assets)
        exchange->assets_at_start = assets_digest(backend->assets);
    work->key = digest_with(backend->digest,
                            (struct bytes){exchange->assets_at_start.bytes, sizeof(struct digest)});
    work->key =
        digest_with(work->key, bytes_of(scope_format(scope, "%d %d %zu", task.kind,
                                                     task.is_compressed, task.override_count)));
    const char *type = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE);
    field_write(scope, task.file, bytes_of(type ? type : ""));
    vector_each (override, &query.overrides) {
        add_field(exchange, override->path);
        add_field(exchange, override->value);
    }
    exchange->body_hash = body_hash_create(scope, work->key, type);
}

void upload_add(struct exchange *exchange, struct bytes chunk) {
    memory_file_add(exchange->scope, exchange->work.job.task.file, &chunk, 1);
    body_hash_add(exchange->body_hash, chunk);
}

struct search {
    const char *header, *text;
    bool found;
};

static enum MHD_Result search_line(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    struct search *search = context;
    search->found |=
        strcasecmp(name, search->header) == 0 && value && strcasestr(value, search->text);
    return MHD_YES;
}

/* A header that is a list may come in several lines. */
static bool header_contains(const struct exchange *exchange, const char *header, const char *text) {
    struct search search = {header, text};
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, search_line, &search);
    return search.found;
}

static const char *etag(const struct exchange *exchange, const char *renderer) {
    struct bytes pieces[] = {{exchange->work.key.bytes, sizeof(struct digest)}, bytes_of(renderer)};
    return scope_format(exchange->scope, "\"%s\"",
                        digest_pieces(exchange->scope, pieces, COUNT(pieces)));
}

static void answer_not_modified(struct exchange *exchange, const char *tag) {
    exchange->status = MHD_HTTP_NOT_MODIFIED;
    exchange_add_header(exchange, MHD_HTTP_HEADER_ETAG, tag);
    exchange->response = MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
}

static void add_cache_and_timing(struct exchange *exchange) {
    struct text timing = {.scope = exchange->scope};
    for (enum timing stage = 0; stage < TIMINGS; stage++)
        if (exchange_seconds(exchange, stage) > 0)
            text_add(&timing, "%s%s;dur=%.2f", timing.size ? ", " : "", timing_names[stage],
                     exchange_seconds(exchange, stage) * 1000);
    exchange_add_header(exchange, "Tarn-Cache", cache_outcome_names[exchange->work.outcome]);
    exchange_add_header(exchange, "Server-Timing", text_string(&timing));
}

static void answer_result(struct exchange *exchange) {
    struct pool_job *job = &exchange->work.job;
    const struct reply *reply = &job->reply;
    add_cache_and_timing(exchange);
    if (*reply->renderer)
        exchange_add_header(exchange, "Tarn-Renderer", reply->renderer);
    if (*reply->renderer && exchange_had_worker(exchange))
        exchange_add_header(exchange, "Tarn-Shader-Cache",
                            scope_format(exchange->scope, "hits=%ld, misses=%ld",
                                         reply->shaders.hits, reply->shaders.misses));
    if (reply->failed)
        fail_with(exchange->scope, &reply->error);
    const char *tag =
        !exchange->submitted || key_is_current(exchange) ? etag(exchange, reply->renderer) : "";
    const char *known = exchange_header(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH);
    if (*tag && known &&
        (strcmp(known, "*") == 0 ||
         header_contains(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH, tag))) {
        answer_not_modified(exchange, tag);
        return;
    }
    if (job->result < 0 ||
        !(exchange->response = MHD_create_response_from_fd64(reply->size, job->result)))
        fail(exchange->scope, ERROR_INTERNAL, "The service ran out of files or memory. Try again.");
    job->result = -1; /* the response closes it */
    const struct header headers[] = {{MHD_HTTP_HEADER_CONTENT_TYPE, reply->media_type},
                                     {MHD_HTTP_HEADER_ETAG, tag},
                                     {"Tarn-Reduced", reply->reduced},
                                     {"Tarn-Guessed", reply->guessed},
                                     {"Tarn-Dry", reply->dry ? "true" : ""},
                                     {"Tarn-Level", reply->level},
                                     {"Tarn-Water", reply->water}};
    for (size_t i = 0; i < COUNT(headers); i++)
        if (*headers[i].value)
            exchange_add_header(exchange, headers[i].name, headers[i].value);
}

/* Unpacked files are large and cheap to make. fetch() adds no-cache to every conditional request.
 */
static bool bypasses_cache(const struct exchange *exchange) {
    return exchange->route->task == TASK_UNPACK ||
           header_contains(exchange, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store") ||
           (header_contains(exchange, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache") &&
            !exchange_header(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH));
}

void upload_answer(struct exchange *exchange) {
    struct cache_request *work = &exchange->work;
    if (!exchange->submitted) {
        work->key = body_hash_finish(exchange->body_hash);
        const char *tag = etag(exchange, exchange->backend->pool->supervisor.renderer);
        if (header_contains(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH, tag)) {
            work->outcome = CACHE_HIT;
            add_cache_and_timing(exchange);
            answer_not_modified(exchange, tag);
            return;
        }
        cache_submit(exchange->scope, exchange->backend->cache, work, bypasses_cache(exchange));
        exchange->submitted = work->awaited != NULL;
    }
    if (work->awaited)
        MHD_suspend_connection(exchange->connection);
    else
        answer_result(exchange);
}
