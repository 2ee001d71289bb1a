/* libFuzzer's entry points. TARN_FUZZ names the target, and tests/fuzz/run.sh runs them all. */
#include "api/aseprite/animation.h"
#include "api/export/engines.h"
#include "api/files/clip.h"
#include "api/scene/read.h"
#include "api/scene/sources.h"
#include "api/scene/unmatched.h"
#include "render/base/limits.h"
#include "render/prepare/frame.h"
#include "server/http/body_hash.h"
#include "server/remote/manifest.h"

#include <arpa/inet.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* So low that any input which is slow, or takes much memory, has found a gap between limits. */
static const char low_limits[] = "unpacked=1M,files=64,tree=1M,depth=16,side=512,pixels=32K,"
                                 "art=256K,tiles=4K,sprites=64,cels=16K,frames=64,work=2M";

struct target {
    const char *name;
    void (*run)(struct scope *scope, struct request *request, const struct file *input);
    const char *path; /* of the input, in the bundle */
};

static const struct target *target;
static const struct catalog *catalog;
static struct bundle *neighbours;

static const struct prepared_scene *prepare(struct scope *scope, const struct request *request) {
    const struct prepared_scene *prepared =
        scene_prepare(scope, scene_read(scope, catalog, request));
    frame_state_create(scope, prepared, 1);
    return prepared;
}

static void run_scene(struct scope *scope, struct request *request, const struct file *input) {
    request->scene = input;
    const struct prepared_scene *prepared = prepare(scope, request);
    /* Compressing pages is slow, so only some scenes are exported. */
    if (prepared_has_water(prepared) && input->bytes.size % 8 == 0)
        export_for_engine(scope, prepared, "love", "level");
}

static void run_map(struct scope *scope, struct request *request, const struct file *input) {
    request->map = input;
    prepare(scope, request);
}

static void run_project(struct scope *scope, struct request *request, const struct file *input) {
    request->scene = bundle_open(request->files, "scene.json", (struct place){0});
    project_unmatched(scope, request->files, project_find(scope, request->files, input->path));
    project_key(scope, request, NULL);
    scene_read(scope, catalog, request);
}

/* An LDtk project or a Tiled world. */
static void run_world(struct scope *scope, struct request *request, const struct file *input) {
    vector_push(scope, &request->overrides, {"tilemap.level", "*"});
    run_map(scope, request, input);
}

/* Each line is PATH=VALUE. */
static void run_overrides(struct scope *scope, struct request *request, const struct file *input) {
    char *rest = scope_format(scope, "%.*s", (int)input->bytes.size, input->bytes.data);
    while (rest) {
        char *value = strsep(&rest, "\n");
        const char *path = strsep(&value, "=");
        if (value)
            vector_push(scope, &request->overrides, {path, value});
    }
    request->scene = bundle_open(request->files, "scene.json", (struct place){0});
    scene_read(scope, catalog, request);
}

static void run_sprite(struct scope *scope, struct request *request, const struct file *input) {
    if (!is_sheet(input) && !is_aseprite(input->bytes))
        return;
    struct animation *animation = animation_read(scope, request->files, input);
    animation_play(animation, NULL, (struct place){0});
    vector_each (tag, &animation->tags)
        animation_play(animation, tag->name, (struct place){0});
}

/* Otherwise nearly every mutation would end at a checksum. */
static void mend_checksums(uint8_t *png, size_t size) {
    uint32_t word = 0;
    for (size_t at = 8, length = 0; at + 12 <= size; at += 12 + length) {
        memcpy(&word, png + at, sizeof word);
        length = ntohl(word);
        if (length > size - at - 12)
            return;
        word = htonl(crc32(0, png + at + 4, length + 4));
        memcpy(png + at + 8 + length, &word, sizeof word);
    }
}

static void run_apng(struct scope *scope, struct request *request, const struct file *input) {
    (void)request;
    uint8_t *png = malloc(input->bytes.size + 1);
    scope_defer(scope, free, png);
    mend_checksums(memcpy(png, input->bytes.data, input->bytes.size), input->bytes.size);
    struct file mended = {input->path, {png, input->bytes.size}};
    const struct clip *clip = clip_read(scope, &mended);
    struct player player = player_create(scope, clip);
    for (size_t i = 0; i < clip->frames.count; i++)
        players_advance(scope, &player, 1);
}

static struct digest digest_in_chunks(struct scope *scope, const char *type, struct bytes body,
                                      size_t most) {
    struct body_hash *hash = body_hash_create(scope, (struct digest){0}, type);
    for (size_t at = 0; at < body.size; at += most)
        body_hash_add(
            hash, (struct bytes){body.data + at, body.size - at < most ? body.size - at : most});
    return body_hash_finish(hash);
}

/* The first line is the content type. */
static void run_multipart(struct scope *scope, struct request *request, const struct file *input) {
    const uint8_t *data = input->bytes.data, *end = memchr(data, '\n', input->bytes.size);
    if (!end)
        return;
    size_t length = (size_t)(end - data);
    const char *type = scope_format(scope, "%.*s", (int)length, data);
    struct bytes body = {end + 1, input->bytes.size - length - 1};
    struct digest whole = digest_in_chunks(scope, type, body, body.size);
    struct digest cut = digest_in_chunks(scope, type, body, 1 + body.size % 61);
    if (memcmp(whole.bytes, cut.bytes, sizeof whole.bytes) != 0)
        abort();
    struct parts parts = is_multipart(type) ? multipart_read(scope, type, body) : (struct parts){0};
    *request = has_manifest(&parts) ? manifest_read(scope, &parts)
                                    : request_from_upload(scope, type, body);
    scene_gather(scope, request);
}

static const struct target targets[] = {
    {"scene", run_scene, "input.json"},
    {"project", run_project, PROJECT_NAME},
    {"tmx", run_map, "input.tmx"},
    {"tmj", run_map, "input.tmj"},
    {"ldtk", run_map, "input.ldtk"},
    {"world", run_world, "input.world"},
    {"sheet", run_sprite, "tiles.json"},
    {"aseprite", run_sprite, "input.aseprite"},
    {"apng", run_apng, "input.png"},
    {"overrides", run_overrides, "input.txt"},
    {"multipart", run_multipart, "input.txt"},
};

static void set_up(struct scope *scope, void *name) {
    for (size_t i = 0; name && i < COUNT(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            target = &targets[i];
    glob_t found;
    if (!target || glob("tests/fuzz/files/*", 0, NULL, &found) != 0)
        fail(scope, ERROR_BAD_USAGE, "Set TARN_FUZZ to a target, and run from the repository.");
    neighbours = bundle_create_on_disk(scope);
    for (size_t i = 0; i < found.gl_pathc; i++)
        bundle_open(neighbours, scope_format(scope, "%s", found.gl_pathv[i]), (struct place){0});
    globfree(&found);
    catalog = catalog_create_with(scope, NULL);
    limits_set(scope, low_limits);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature. */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    struct error error;
    if (scope_try(scope_create(), set_up, getenv("TARN_FUZZ"), &error))
        return 0;
    fprintf(stderr, "%s\n", error.detail);
    exit(2);
}

static void run(struct scope *scope, void *input) {
    struct request request = {.files = bundle_create(scope)};
    for (size_t i = 0; i < bundle_count(neighbours); i++) {
        const struct file *file = bundle_file(neighbours, i);
        bundle_add(request.files, strrchr(file->path, '/') + 1, file->bytes);
    }
    target->run(scope, &request, bundle_add(request.files, target->path, *(struct bytes *)input));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct scope *scope = scope_create();
    struct error error;
    bool accepted = scope_try(scope, run, &(struct bytes){data, size}, &error);
    if (!accepted && getenv("TARN_FUZZ_EXPLAIN"))
        fprintf(stderr, "Refused: %s\n", error.detail);
    /* No input is tarn's fault. */
    if (!accepted && error_blame(error.code) == BLAME_TARN)
        abort();
    scope_destroy(scope);
    return 0;
}
