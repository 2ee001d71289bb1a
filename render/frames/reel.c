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
    MOST_BATCH_PIXELS = 8 << 20,
    MOST_BATCH_FRAMES = 32
};

struct reel {
    struct scope *scope;
    const struct film *film;
    int fed; /* the frame that the planes were last painted for */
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
        .name = output->name,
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
    reel->site_count =
        stage->camera.pans
            ? rect_area(reel->shot->view) + (size_t)MOST_BODIES * reel->shot->site_columns
            : (size_t)reel->shot->site_rows * reel->shot->site_columns;
    reel->water = scope_reserve(scope, reel->site_count * reel->batch_size, sizeof(pixel));
    reel->shading = shading_create(
        scope, renderer,
        &(struct shading_options){stage->scene, stage->water_colors, stage->window,
                                  stage->camera.lens.density, stage->fields, stage->camera.home});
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
    feed_moment(stage, moment, reel->fed);
    reel->fed = moment->frame;
    struct point panned = {(moment->view.x - camera->home.x) / camera->lens.density,
                           (moment->view.y - camera->home.y) / camera->lens.density};
    for (size_t body = 0; body < stage->scene->bodies.count; body++) {
        struct site_rows rows = reel->shots[slot]->bodies[body];
        shading_draw(reel->shading, body, rows, moment->clock, panned,
                     water + (size_t)rows.first * reel->shot->site_columns);
    }
}

/* What the frames need lives in `scope` until the batch has been composed. */
static void draw_batch(struct scope *scope, struct reel *reel, int first, int count, int step) {
    const struct stage *stage = reel->stage;
    for (int i = 0; i < count; i++) {
        reel->moments[i] = moment_create(scope, stage, (first + i) * step);
        reel->shots[i] = stage->camera.pans ? shot_create(scope, stage, reel->moments[i].view,
                                                          reel->shot->site_columns)
                                            : reel->shot;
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

static void compose_batch(struct reel *reel, int count) {
    for (int i = 1; i <= count; i++)
        if (!reel->frames[i])
            reel->frames[i] = scope_reserve(reel->scope, reel->film->frame_size, sizeof(pixel));
    parallel_for(count * band_count(reel), compose_task, reel);
}

bool reel_play(struct scope *scope, struct reel *reel, int step,
               bool (*take)(void *context, struct batch batch), void *context) {
    int total = divide_up(reel->film->frame_count, step), count = min_int(reel->batch_size, total);
    if (reel->shading)
        shading_restart(reel->shading);
    struct scope *moments = scope_create_child(scope);
    draw_batch(moments, reel, 0, count, step);
    bool wanted = true;
    for (int first = 0; count;) {
        if (reel->shading)
            shading_finish(reel->shading);
        if (!wanted)
            break;
        compose_batch(reel, count);
        scope_destroy(moments);
        moments = scope_create_child(scope);

        int next_count = min_int(reel->batch_size, total - first - count);
        draw_batch(moments, reel, first + count, next_count, step);
        pixel *before = reel->frames[0];
        reel->frames[0] = first ? before : NULL;
        wanted = take(context, (struct batch){first, count, reel->frames + 1});
        reel->frames[0] = reel->frames[count];
        reel->frames[count] = before;
        first += count;
        count = next_count;
    }
    scope_destroy(moments);
    return wanted;
}

/* Some encoders give each core a whole frame, so there is one for each while memory allows. */
static int batch_size_for(const struct film *film) {
    size_t size = film->frame_size + 1;
    int frames = core_count() * max_int((int)(BATCH_PIXELS_A_CORE / size), 1);
    frames = min_int(frames, (int)(MOST_BATCH_PIXELS / size));
    return clamp_int(frames, 1, min_int(film->frame_count, MOST_BATCH_FRAMES));
}

struct reel *reel_create(struct scope *scope, struct renderer *renderer,
                         const struct stage *stage) {
    const struct output *output = &stage->scene->output;
    struct reel *reel = NEW(scope, struct reel, 1);
    *reel = (struct reel){.scope = scope, .stage = stage, .fed = -1};
    reel->shot =
        shot_create(scope, stage, camera_view(&stage->camera, output, 0), renderer->site_columns);
    reel->film = film_of(scope, stage, reel->shot);
    reel->batch_size = batch_size_for(reel->film);
    bool sees_water = stage->camera.pans ? stage_has_water(stage) : reel->shot->site_rows;
    if (sees_water && (output->show == SHOW_ALL || output->show == SHOW_WATER))
        start_shading(scope, renderer, reel);
    return reel;
}

const struct film *reel_film(const struct reel *reel) {
    return reel->film;
}
