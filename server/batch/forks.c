#include "server/batch/forks.h"

#include "api/files/bytes.h"
#include "api/files/index.h"
#include "api/files/json_view.h"
#include "server/batch/gallery.h"
#include "server/descriptor.h"
#include "server/pool/pool.h"

#include <signal.h>
#include <unistd.h>

/* The levels of an LDtk project come in a row, so a worker reads, parses and hashes it once. */
struct kept_input {
    struct scope *scope;
    const char *input; /* or NULL */
    const struct file *file;
    const char *digest;
};

/* In a worker. After the result, a reply's file has fields: the video, then each dependency's path
 * and digest. */
struct state {
    const struct fork_options *options;
    const struct render_backend *backend;
    struct kept_input *kept;
    struct task task;
    struct request request;
    struct reply reply;
    int file;
    struct result result;
    struct bytes video;
};

static void start(struct scope *scope, void *context) {
    struct state *state = context;
    state->backend = render_backend_create(scope, state->options->backend);
}

/* The request is used again, so both are made of the same files. */
static void render_video(struct scope *scope, void *context) {
    struct state *state = context;
    if (!gallery_needs_video(scope, &state->result))
        return;
    struct request request = state->request;
    request.overrides = overrides_with(scope, request.overrides, "output.format", "webm");
    state->video = pieces_join(scope, render_backend_run(scope, state->backend, &request).pieces);
}

static const struct file *keep_input(struct scope *scope, struct kept_input *kept,
                                     const char *input) {
    if (kept->input && strcmp(kept->input, input) == 0)
        return kept->file;
    scope_destroy(kept->scope);
    *kept = (struct kept_input){0};
    struct scope *own = scope_create_child(scope);
    const struct file *file = bundle_open(bundle_create_on_disk(own), input, (struct place){0});
    view_remember(own, file);
    scope_move(own, NULL);
    *kept = (struct kept_input){own, input, file, digest_pieces(own, &file->bytes, 1)};
    return file;
}

static void render(struct scope *scope, void *context) {
    struct state *state = context;
    struct job job = state->options->jobs[state->task.index];
    if (job.is_level)
        job.piped = keep_input(scope, state->kept, job.input);
    state->request = job_request(scope, &job);
    state->result = render_backend_run(scope, state->backend, &state->request);
    state->file = reply_fill(scope, &state->reply, &state->result);
    /* If there can be no video, the gallery shows the result itself. */
    scope_try(scope, render_video, state, &(struct error){0});
}

/* Digests are of the bytes that were rendered, so an edit during the render is not missed. */
static void add_files(struct scope *scope, struct dependencies *dependencies,
                      const struct request *request, const struct kept_input *kept) {
    struct index *inline_files = index_create(scope);
    const char *path = NULL;
    json_t *url = NULL;
    json_t *files = request->disk == request->files
                        ? json_object_get(request_peek(scope, request), "files")
                        : NULL;
    json_object_foreach (files, path, url)
        index_set(inline_files,
                  path_resolve(scope, request->scene ? request->scene->path : NULL, path), url);
    for (size_t i = 0; i < bundle_count(request->disk); i++) {
        const struct file *file = bundle_file(request->disk, i);
        bool is_kept = kept->input && file->bytes.data == kept->file->bytes.data;
        if (!index_get(inline_files, file->path))
            vector_push(
                scope, dependencies,
                {file->path, is_kept ? kept->digest : digest_pieces(scope, &file->bytes, 1)});
    }
    struct names missed = bundle_missed(request->disk);
    vector_each (name, &missed)
        vector_push(scope, dependencies, {*name, ""});
}

static void run_task(struct scope *scope, void *context) {
    struct state *state = context;
    const struct job *job = &state->options->jobs[state->task.index];
    const char *digest = job->is_level ? "" : digest_file(scope, job->input);
    state->reply.failed = !scope_try(scope, render, state, &state->reply.error);
    if (state->reply.failed)
        state->file = memory_file_create(scope, "tarn-result");
    field_write(scope, state->file, state->video);
    struct dependencies dependencies = {0};
    if (state->request.disk)
        add_files(scope, &dependencies, &state->request, state->kept);
    else
        vector_push(scope, &dependencies, {job->input, digest});
    vector_each (file, &dependencies) {
        field_write(scope, state->file, bytes_of(file->path));
        field_write(scope, state->file, bytes_of(file->digest));
    }
}

static void worker_main(int channel, const void *options) {
    struct state idle = {options, .kept = &(struct kept_input){0}};
    idle.reply.failed = !scope_try(scope_create(), start, &idle, &idle.reply.error);
    channel_send(channel, &idle.reply, sizeof idle.reply, -1);
    while (channel_receive(channel, &idle.task, sizeof idle.task, NULL) == CHANNEL_MESSAGE) {
        struct state state = idle;
        struct scope *scope = scope_create();
        bool has_file = scope_try(scope, run_task, &state, &state.reply.error);
        state.reply.failed |= !has_file;
        channel_send(channel, &state.reply, sizeof state.reply, has_file ? state.file : -1);
        scope_destroy(scope);
    }
}

/* In the parent: a job that has been submitted. */
struct submission {
    struct pool_job job;
    struct scope *scope; /* owns the result */
    bool is_finished;
};

static void on_finished(void *context) {
    struct submission *submission = context;
    submission->is_finished = true;
    if (submission->job.result >= 0)
        descriptor_own(submission->scope, submission->job.result, "receive a result");
}

static void report(struct scope *scope, const struct fork_options *options, struct pool_job *job) {
    struct reply *reply = &job->reply;
    struct bytes body = {0};
    struct outcome outcome = {job->task.index,
                              reply->failed ? &reply->error : NULL,
                              {.media_type = reply->media_type,
                               .pieces = {&body, 1},
                               .dry = reply->dry,
                               .reduced = reply->reduced,
                               .level = reply->level,
                               .guessed = text_as_utf8(scope, reply->guessed, '_')}};
    if (job->result >= 0 || !reply->failed) {
        struct bytes file = memory_file_map(scope, job->result);
        body = (struct bytes){file.data, reply->size};
        struct bytes rest = bytes_after(file, body.size);
        outcome.video = field_read(&rest);
        while (rest.size) {
            const char *path = field_read_text(&rest);
            vector_push(scope, &outcome.dependencies, {path, field_read_text(&rest)});
        }
    } else { /* the worker died, or could not write its file */
        const char *input = options->jobs[outcome.job].input;
        error_set_file(&reply->error, input);
        vector_push(scope, &outcome.dependencies, {input, digest_file(scope, input)});
    }
    options->finished(scope, options->context, &outcome);
}

static void restore_signals(void *mask) {
    sigprocmask(SIG_SETMASK, mask, NULL);
}

bool forks_render(struct scope *scope, const struct fork_options *options) {
    sigset_t *mask = NEW(scope, sigset_t, 1);
    sigprocmask(SIG_BLOCK, NULL, mask);
    scope_defer(scope, restore_signals, mask);
    size_t count = options->job_count,
           workers = count < options->workers ? count : options->workers;
    /* Twice as many as the workers, so that they go on while this process writes the results. */
    struct submission *submissions = NEW(scope, struct submission, 2 * workers);
    struct scope *pool_scope = scope_create_child(scope);
    struct pool *pool = pool_create(
        pool_scope, &(struct pool_options){(int)workers, .supervisor = {.fork_main = worker_main,
                                                                        .context = options}});
    int stop = 0;
    for (size_t next = 0, done = 0; done < count && !stop;) {
        pool_run(scope, pool);
        for (struct submission *at = submissions; at < submissions + 2 * workers; at++) {
            if (at->is_finished) {
                report(at->scope, options, &at->job);
                scope_destroy(at->scope);
                *at = (struct submission){0};
                done++;
            }
            if (!at->scope && next < count) {
                *at = (struct submission){{{-1, .index = next++}, on_finished, at},
                                          scope_create_child(scope)};
                pool_submit(pool, &at->job);
            }
        }
        stop = done < count ? pool_wait(scope, pool, CHECK_SECONDS) : 0;
    }
    scope_destroy(pool_scope);
    if (stop)
        raise(stop); /* it stays pending until the mask is restored */
    return !stop;
}
