/*
 * Frames go through in batches. While the cores compress one batch, the renderer already shades the
 * next; a batch is small enough that memory does not grow with the number of frames.
 */
#include "render/frames/reel.h"

#include "render/base/parallel.h"
#include "render/frames/compose.h"
#include "render/frames/feed.h"

enum {
    BATCH_PIXELS_A_CORE = 1536 << 10,
    LEAST_FRAMES_A_CORE = 3,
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
    pixel *frames[MOST_BATCH_FRAMES + 1]; /* the one before the batch, then the batch */
};

/* A batch on its way from the renderer to the encoder. */
struct lot {
    struct reel *reel;
    struct scope *scope; /* lives until it has been composed */
    int first, count;
    struct moment moments[MOST_BATCH_FRAMES];
    const struct shot *shots[MOST_BATCH_FRAMES];
    const pixel *water; /* the sites of each frame */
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
    reel->shading = shading_create(
        scope, renderer,
        &(struct shading_options){stage->scene, stage->water_colors, stage->window,
                                  stage->camera.lens.density, stage->fields, stage->camera.home,
                                  reel->site_count * reel->batch_size});
    feed_planes(scope, stage);
    if (!stage->camera.pans) /* or else each frame has its own */
        feed_sites(scope, stage, reel->shot);
}

static void draw_frame(const struct lot *lot, int slot) {
    struct reel *reel = lot->reel;
    const struct stage *stage = reel->stage;
    const struct camera *camera = &stage->camera;
    const struct moment *moment = &lot->moments[slot];
    if (camera->pans)
        feed_sites(lot->scope, stage, lot->shots[slot]);
    feed_moment(stage, moment, reel->fed);
    reel->fed = moment->frame;
    struct point panned = {(moment->view.x - camera->home.x) / camera->lens.density,
                           (moment->view.y - camera->home.y) / camera->lens.density};
    for (size_t body = 0; body < stage->scene->bodies.count; body++) {
        struct site_rows rows = lot->shots[slot]->bodies[body];
        shading_draw(reel->shading, body, rows, moment->clock, panned,
                     slot * reel->site_count + (size_t)rows.first * reel->shot->site_columns);
    }
}

/* Past the last frame, the lot is empty. */
static struct lot draw_lot(struct scope *scope, struct reel *reel, int first, int step) {
    const struct stage *stage = reel->stage;
    struct lot lot = {reel, scope_create_child(scope), first,
                      min_int(reel->batch_size, divide_up(reel->film->frame_count, step) - first)};
    for (int i = 0; i < lot.count; i++) {
        lot.moments[i] = moment_create(lot.scope, stage, (first + i) * step);
        lot.shots[i] = stage->camera.pans ? shot_create(lot.scope, stage, lot.moments[i].view,
                                                        reel->shot->site_columns)
                                          : reel->shot;
        if (reel->shading)
            draw_frame(&lot, i);
    }
    if (reel->shading)
        shading_flush();
    return lot;
}

static int band_count(const struct reel *reel) {
    return divide_up(reel->stage->window.height, BIN_SIZE);
}

static void compose_task(void *context, int index) {
    const struct lot *lot = context;
    const struct reel *reel = lot->reel;
    int frame = index / band_count(reel);
    const pixel *water = lot->water ? lot->water + frame * reel->site_count : NULL;
    compose_band(&(struct composition){reel->stage, lot->shots[frame], &lot->moments[frame], water,
                                       reel->frames[frame + 1]},
                 index % band_count(reel));
}

static void compose_lot(struct lot *lot) {
    struct reel *reel = lot->reel;
    lot->water = reel->shading ? shading_pixels(reel->shading) : NULL;
    for (int i = 1; i <= lot->count; i++)
        if (!reel->frames[i])
            reel->frames[i] = scope_reserve(reel->scope, reel->film->frame_size, sizeof(pixel));
    parallel_for(lot->count * band_count(reel), compose_task, lot);
    scope_destroy(lot->scope);
}

/* Composes the lot and returns the next, which is drawn meanwhile if there is room. */
static struct lot advance(struct scope *scope, struct lot *lot, int step) {
    struct reel *reel = lot->reel;
    if (reel->shading)
        shading_finish(reel->shading);
    bool ahead = reel->shading && shading_holds(reel->shading, reel->batch_size);
    if (!ahead)
        compose_lot(lot);
    struct lot next = draw_lot(scope, reel, lot->first + lot->count, step);
    if (ahead)
        compose_lot(lot);
    if (reel->shading)
        shading_fetch(reel->shading);
    return next;
}

bool reel_play(struct scope *scope, struct reel *reel, int step,
               bool (*take)(void *context, struct batch batch), void *context) {
    if (reel->shading)
        shading_restart(reel->shading);
    struct lot lot = draw_lot(scope, reel, 0, step);
    bool wanted = true;
    while (wanted && lot.count) {
        struct batch batch = {lot.first, lot.count, reel->frames + 1};
        lot = advance(scope, &lot, step);
        pixel *before = reel->frames[0];
        reel->frames[0] = batch.first ? before : NULL;
        wanted = take(context, batch);
        reel->frames[0] = reel->frames[batch.count];
        reel->frames[batch.count] = before;
    }
    scope_destroy(lot.scope);
    return wanted;
}

/*
 * Some encoders give each core a whole frame. And llvmpipe shades a batch's frames side by side, so
 * with several for each core it finds the planes in its cache.
 */
static int batch_size_for(const struct film *film) {
    size_t size = film->frame_size + 1;
    int frames = core_count() * max_int((int)(BATCH_PIXELS_A_CORE / size), LEAST_FRAMES_A_CORE);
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
