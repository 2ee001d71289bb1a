/*
 * usage: floor cpu|auto SCENE
 * Times a prepared scene's frames with no service around them. Prints, for each of a few rounds,
 * the frames, the seconds to draw, read back and compose them, and the CPU seconds to draw and
 * compress them.
 */
#include "api/output/encode.h"
#include "api/scene/catalog.h"
#include "api/scene/read.h"
#include "render/base/log.h"
#include "render/base/memory.h"
#include "render/frames/frames.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    ROUNDS = 5
};

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool drop(void *context, struct frame_batch batch) {
    *(int *)context += batch.count;
    return true;
}

static void measure(struct scope *parent, struct renderer *renderer, const struct scene *scene) {
    struct scope *scope = scope_create_child(parent);
    struct frame_source *source = frame_source_create(scope, renderer, scene_prepare(scope, scene));
    int frames = 0;
    double start = seconds_now();
    frame_source_run(scope, source, 1, drop, &frames);
    double drawing = seconds_now() - start;
    scope_destroy(scope);

    scope = scope_create_child(parent);

    struct render_setup *setup = render_setup_create(scope, renderer, scene);
    render_setup_encode(scope, setup);
    start = cpu_seconds();
    render_setup_encode(scope, setup);
    printf("%d %f %f\n", frames, drawing, cpu_seconds() - start);
    scope_destroy(scope);
}

static void run(struct scope *scope, void *context) {
    char **words = context;
    struct renderer *renderer =
        renderer_create(scope, strcmp(words[1], "cpu") == 0 ? DEVICE_CPU : DEVICE_AUTO);
    struct request request = request_from_path(scope, words[2]);
    const struct scene *scene = scene_read(scope, catalog_create_with(scope, NULL), &request);
    for (int round = 0; round < ROUNDS; round++)
        measure(scope, renderer, scene);
}

int main(int count, char **words) {
    memory_keep_freed();
    struct scope *scope = scope_create();
    struct error error = {.detail = "usage: floor cpu|auto SCENE"};
    bool done = count == 3 && scope_try(scope, run, words, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.detail);
    scope_destroy(scope);
    return !done;
}
