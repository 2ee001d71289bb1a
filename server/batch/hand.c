#include "server/batch/hand.h"

#include "api/files/bytes.h"
#include "api/files/index.h"
#include "server/batch/inputs.h"
#include "server/descriptor.h"
#include "server/pool/channel.h"

#include <stdio.h>
#include <unistd.h>

struct task {
    const struct backend_options *options;
    const struct render_backend *backend;
    const struct job *job;
    struct request request;
    struct result result;
    struct hand_reply reply;
    int file;
};

static void start(struct scope *scope, void *context) {
    struct task *task = context;
    task->backend = render_backend_create(scope, task->options);
}

static void render(struct scope *scope, void *context) {
    struct task *task = context;
    task->request = job_request(scope, task->job);
    task->result = render_backend_run(scope, task->backend, &task->request);
}

/* Digests are of the bytes that were rendered, so an edit during the render is not missed. */
static void add_files(struct scope *scope, struct uses *uses, const struct request *request) {
    struct index *carried = index_create(scope);
    const char *path = NULL;
    json_t *url = NULL;
    json_t *files = request->disk == request->files
                        ? json_object_get(request_peek(scope, request), "files")
                        : NULL;
    json_object_foreach (files, path, url)
        index_set(carried, path_resolve(scope, request->scene ? request->scene->path : NULL, path),
                  url);
    struct uses all = {0};
    uses_add_bundle(scope, &all, request->disk);
    vector_each (use, &all)
        if (!index_get(carried, use->path))
            vector_push(scope, uses, *use);
    struct names missed = bundle_missed(request->disk);
    vector_each (name, &missed)
        vector_push(scope, uses, {*name, ""});
}

static void fulfil(struct scope *scope, void *context) {
    struct task *task = context;
    struct hand_reply *reply = &task->reply;
    struct use input = {task->job->input, digest_file(scope, task->job->input)};
    reply->failed = !scope_try(scope, render, task, &reply->error);
    struct uses uses = {0};
    if (task->request.disk)
        add_files(scope, &uses, &task->request);
    else
        vector_push(scope, &uses, input);

    int file = memory_file_create(scope, "tarn-result");
    vector_each (use, &uses) {
        struct bytes texts[] = {{(const uint8_t *)use->path, strlen(use->path) + 1},
                                {(const uint8_t *)use->digest, strlen(use->digest) + 1}};
        memory_file_add(scope, file, texts, COUNT(texts));
    }
    reply->use_count = uses.count;
    if (!reply->failed) {
        const struct result *result = &task->result;
        memory_file_add(scope, file, result->pieces.items, result->pieces.count);
        reply->dry = result->dry;
        snprintf(reply->media_type, sizeof reply->media_type, "%s", result->media_type);
        snprintf(reply->reduced, sizeof reply->reduced, "%s",
                 result->reduced ? result->reduced : "");
        snprintf(reply->guessed, sizeof reply->guessed, "%s",
                 result->guessed ? result->guessed : "");
    }
    task->file = file;
}

void hand_work(const struct crew_plan *plan, int channel) {
    struct task ready = {.options = plan->backend, .file = -1};
    bool working = scope_try(scope_create(), start, &ready, &ready.reply.error);
    size_t index = 0;
    while (channel_receive(channel, &index, sizeof index, NULL) == CHANNEL_MESSAGE) {
        struct task task = ready;
        task.job = &plan->jobs[index];
        struct scope *scope = scope_create();
        task.reply.helpless = !working || !scope_try(scope, fulfil, &task, &task.reply.error);
        channel_send(channel, &task.reply, sizeof task.reply, task.file);
        scope_destroy(scope);
    }
    _exit(0);
}

struct outcome hand_read_reply(struct scope *scope, const struct hand_reply *reply, int file) {
    if (reply->helpless)
        fail_with(scope, &reply->error);
    struct bytes *rest = NEW(scope, struct bytes, 1);
    *rest = memory_file_map(scope, descriptor_own(scope, file, "receive a result"));
    struct outcome outcome = {reply->failed, reply->error};
    for (size_t i = 0; i < reply->use_count; i++) {
        const char *path = (const char *)rest->data, *digest = path + strlen(path) + 1;
        vector_push(scope, &outcome.uses, {path, digest});
        *rest = bytes_after(*rest, strlen(path) + strlen(digest) + 2);
    }
    outcome.result =
        (struct result){.media_type = scope_format(scope, "%s", reply->media_type),
                        .pieces = {rest, 1},
                        .dry = reply->dry,
                        .reduced = scope_format(scope, "%s", reply->reduced),
                        .guessed = as_unicode(scope, scope_format(scope, "%s", reply->guessed))};
    return outcome;
}
