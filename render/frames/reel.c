/*
 * Frames go through in batches. While the cores compress one batch, the renderer already shades the
 * next; a batch is small enough that memory does not grow with the number of frames.
 */
#include "render/frames/reel.h"

#include "render/base/parallel.h"
#include "render/frames/compose.h"
#include "render/frames/feed.h"

enum {
    BATCH_PIXELS_A_CORE = 384 << 10,
    MOST_BATCH_FRAMES = 32
};

struct reel {
    const struct stage *stage;
    const struct shot *shot; /* of the first frame, and of all unless the camera pans */
    struct shading *shading; /* NULL when there is nothing to shade */
    int batch_size;
    size_t site_count;
    pixel *water; /* the sites of each frame in the batch */
    struct moment moments[MOST_BATCH_FRAMES];
    const struct shot *shots[MOST_BATCH_FRAMES];
    pixel *frames[MOST_BATCH_FRAMES + 1]; /* the one before the batch, then the batch */
};

/* The encoder does not care why a pixel changes, so runs that touch become one span. */
static void list_spans(struct scope *scope, struct film *film, const struct shot *shot) {
    struct span *spans = scope_reserve(scope, shot->runs.count, sizeof *spans);
    size_t *starts = NEW(scope, size_t, film->height + 1), count = 0;
    for (int y = 0; y < film->height; y++) {
        for (size_t i = shot->row_starts[y]; i < shot->row_starts[y + 1]; i++) {
            const struct run *run = &shot->runs.items[i];
            int x = run->x - shot->view.x;
            if (count > starts[y] && spans[count - 1].x + spans[count - 1].length == x)
                spans[count - 1].length += run->length;
            else
                spans[count++] = (struct span){x, run->length, run->target};
            film->changing = rect_union(film->changing, (struct rect){x, y, run->length, 1});
        }
        starts[y + 1] = count;
    }
    film->spans = spans;
    film->row_starts = starts;
}

static struct film *film_of(struct scope *scope, const struct stage *stage,
                            const struct shot *shot) {
    const struct output *output = &stage->scene->output;
    const pixel *still = output->show == SHOW_FLOW ? stage->planes[PLANE_FLOW] : stage->still.over;
    still += rect_index(stage->window, shot->view.x, shot->view.y);
    struct film *film = NEW(scope, struct film, 1);
    *film = (struct film){
        .width = shot->view.width,
        .height = shot->view.height,
        .zoom = stage->camera.zoom,
        .frame_count = frames_to_render(output),
        .fps = output->fps,
        .small = output->small,
        .backdrop = output->show == SHOW_ALL || output->show == SHOW_FLOW ? still : NULL,
        .stride = (size_t)stage->window.width,
        .fill = compose_dry(output->show, 0),
        .frame_size = shot->pixel_count,
    };
    list_spans(scope, film, shot);
    return film;
}

static void start_shading(struct scope *scope, struct renderer *renderer, struct reel *reel) {
    const struct stage *stage = reel->stage;
    reel->site_count = stage->camera.pans
                           ? rect_area(reel->shot->view) + (size_t)MOST_BODIES * SITE_COLUMNS
                           : (size_t)reel->shot->site_rows * SITE_COLUMNS;
    reel->water = scope_reserve(scope, reel->site_count * reel->batch_size, sizeof(pixel));
    reel->shading =
        shading_create(scope, renderer,
                       &(struct shading_options){stage->scene, stage->water_colors, stage->window,
                                                 stage->camera.lens.density, stage->fields});
    feed_planes(scope, stage);
    feed_sites(scope, stage, reel->shot, reel->water);
}

static void draw_frame(struct scope *scope, struct reel *reel, int slot) {
    const struct stage *stage = reel->stage;
    const struct camera *camera = &stage->camera;
    const struct moment *moment = &reel->moments[slot];
    pixel *water = reel->water + slot * reel->site_count;
    if (camera->pans)
        feed_sites(scope, stage, reel->shots[slot], water);
    feed_moment(stage, moment);
    struct point panned = {(moment->view.x - camera->home.x) / camera->lens.density,
                           (moment->view.y - camera->home.y) / camera->lens.density};
    for (size_t body = 0; body < stage->scene->bodies.count; body++) {
        struct site_rows rows = reel->shots[slot]->bodies[body];
        shading_draw(reel->shading, body, rows, moment->clock, panned,
                     water + (size_t)rows.first * SITE_COLUMNS);
    }
}

/* What the frames need lives in `scope` until the batch has been composed. */
static void draw_batch(struct scope *scope, struct reel *reel, int first, int count) {
    const struct stage *stage = reel->stage;
    for (int i = 0; i < count; i++) {
        reel->moments[i] = moment_create(scope, stage, first + i);
        reel->shots[i] =
            stage->camera.pans ? shot_create(scope, stage, reel->moments[i].view) : reel->shot;
        if (reel->shading)
            draw_frame(scope, reel, i);
    }
    if (reel->shading)
        shading_flush();
}

static int band_count(const struct reel *reel) {
    return divide_up(reel->stage->window.height, BIN_SIZE);
}

static void compose_task(void *context, int index) {
    const struct reel *reel = context;
    int frame = index / band_count(reel);
    const pixel *water = reel->shading ? reel->water + frame * reel->site_count : NULL;
    compose_band(&(struct composition){reel->stage, reel->shots[frame], &reel->moments[frame],
                                       water, reel->frames[frame + 1]},
                 index % band_count(reel));
}

static void run_batches(struct scope *scope, struct reel *reel, const struct film *film,
                        const struct encoder *encoder, void *encoding) {
    struct scope *moments = scope_create_child(scope);
    draw_batch(moments, reel, 0, reel->batch_size);
    for (int first = 0, count = reel->batch_size; count;) {
        if (reel->shading)
            shading_finish(reel->shading);
        for (int i = 1; i <= count; i++)
            if (!reel->frames[i])
                reel->frames[i] = scope_reserve(scope, film->frame_size, sizeof(pixel));
        parallel_for(count * band_count(reel), compose_task, reel);
        scope_destroy(moments);
        moments = scope_create_child(scope);

        int next_count = min_int(reel->batch_size, film->frame_count - first - count);
        draw_batch(moments, reel, first + count, next_count);
        encoder->add(encoding,
                     (struct batch){first, count, (const pixel *const *)reel->frames + 1});

        pixel *last = reel->frames[count];
        reel->frames[count] = reel->frames[0];
        reel->frames[0] = last;
        first += count;
        count = next_count;
    }
}

struct pieces reel_run(struct scope *scope, struct renderer *renderer, const struct stage *stage,
                       const struct encoder *encoder) {
    struct scope *scratch = scope_create_child(scope);
    const struct output *output = &stage->scene->output;
    struct reel reel = {.stage = stage,
                        .shot =
                            shot_create(scratch, stage, camera_view(&stage->camera, output, 0))};
    const struct film *film = film_of(scratch, stage, reel.shot);
    size_t fitting = (size_t)BATCH_PIXELS_A_CORE * core_count() / (film->frame_size + 1);
    reel.batch_size = clamp_int((int)fitting, 1, min_int(film->frame_count, MOST_BATCH_FRAMES));
    bool sees_water = stage->camera.pans ? stage_has_water(stage) : reel.shot->site_rows;
    if (sees_water && (output->show == SHOW_ALL || output->show == SHOW_WATER))
        start_shading(scratch, renderer, &reel);
    void *encoding = encoder->begin(scope, film);
    run_batches(scratch, &reel, film, encoder, encoding);
    struct pieces pieces = encoder->finish(encoding);
    scope_destroy(scratch);
    return pieces;
}
