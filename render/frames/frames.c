/*
 * Frames go through in batches. While the cores compress one batch, the renderer already shades the
 * next; a batch is small enough that memory does not grow with the number of frames. A huge frame
 * goes through alone and in bands, so that only the frame itself takes memory of its size.
 */
#include "render/frames/frames.h"

#include "render/base/parallel.h"
#include "render/frames/compose.h"
#include "render/frames/upload.h"

enum {
    BATCH_PIXELS_A_CORE = 1536 << 10,
    LEAST_FRAMES_A_CORE = 3,
    MOST_BATCH_PIXELS = 8 << 20,
    MOST_BATCH_FRAMES = 32,
    HUGE_FRAME_PIXELS = 16 << 20,
    BAND_PIXELS = 1 << 20,
    /* Over all frames. From here on, specializing saves more than loading its programs costs. */
    SPECIALIZED_PIXELS = 2 << 20
};

struct frame_source {
    struct scope *scope;
    const struct sequence *sequence;
    struct uploader uploader;
    const struct prepared_scene *prepared;
    struct passes *passes;
    const struct run_list *list; /* of the whole first frame */
    bool relists;                /* each frame, or each band, has a list of its own */
    int band_rows, band_count;
    struct shading *shading; /* NULL when there is nothing to shade */
    int batch_size;
    size_t list_size;
    pixel *frames[MOST_BATCH_FRAMES + 1]; /* the one before the batch, then the batch */
};

/* A batch on its way from the renderer to the encoder. */
struct pending_batch {
    struct frame_source *source;
    struct scope *scope;      /* lives until it has been composed */
    struct scope *band_scope; /* and this until the band has */
    int first, count, band;
    struct frame_state states[MOST_BATCH_FRAMES];
    const struct run_list *lists[MOST_BATCH_FRAMES];
};

/* The encoder does not care why a pixel changes, so runs that touch become one span. */
static void list_spans(struct scope *scope, struct sequence *sequence,
                       const struct run_list *list) {
    struct span *spans = scope_reserve(scope, list->runs.count, sizeof *spans);
    size_t *starts = NEW(scope, size_t, sequence->height + 1), count = 0;
    for (int y = 0; y < sequence->height; y++) {
        for (size_t i = list->row_starts[y]; i < list->row_starts[y + 1]; i++) {
            const struct run *run = &list->runs.items[i];
            int x = run->x - list->view.x;
            if (count > starts[y] && spans[count - 1].x + spans[count - 1].length == x)
                spans[count - 1].length += run->length;
            else
                spans[count++] = (struct span){x, run->length, run->target};
            sequence->changing =
                rect_union(sequence->changing, (struct rect){x, y, run->length, 1});
        }
        starts[y + 1] = count;
    }
    sequence->spans = spans;
    sequence->row_starts = starts;
}

static struct sequence *sequence_of(struct scope *scope, const struct prepared_scene *prepared,
                                    const struct run_list *list) {
    const struct output *output = &prepared->scene->output;
    const pixel *still =
        output->show == SHOW_FLOW ? prepared->planes[PLANE_FLOW] : prepared->still.over;
    still += rect_index(prepared->window, list->view.x, list->view.y);
    struct sequence *sequence = NEW(scope, struct sequence, 1);
    *sequence = (struct sequence){
        .width = list->view.width,
        .height = list->view.height,
        .zoom = prepared->camera.zoom,
        .frame_count = frames_to_render(output),
        .fps = output->fps,
        .quality = output->quality,
        .small = output->small,
        .name = output->name,
        .backdrop = output->show == SHOW_ALL || output->show == SHOW_FLOW ? still : NULL,
        .stride = (size_t)prepared->window.width,
        .fill = compose_dry(output->show, 0),
        .frame_size = list->pixel_count,
    };
    list_spans(scope, sequence, list);
    return sequence;
}

/* The most rows that the list of any band can have: a pair may serve two passes. */
static int most_rows(const struct frame_source *source) {
    const size_t passes = source->passes->count;
    size_t pixels = (size_t)(source->list->view.width + 2) * (size_t)source->band_rows;
    return (int)(pixels * (passes > 1 ? 2 : 1) / (size_t)source->list->list_width + passes);
}

static void start_shading(struct scope *scope, struct renderer *renderer,
                          struct frame_source *source) {
    const struct prepared_scene *prepared = source->prepared;
    source->list_size = (size_t)source->list->list_width *
                        (source->relists ? most_rows(source) : source->list->list_height);
    source->shading = shading_create(
        scope, renderer,
        &(struct shading_options){source->passes->programs, source->passes->count, prepared->window,
                                  prepared->scene->output.show == SHOW_WATER,
                                  source->list_size * source->batch_size});
    source->uploader = upload_planes(scope, prepared);
    if (!source->relists)
        upload_coordinates(scope, prepared, source->list);
}

static void draw_frame(const struct pending_batch *pending, int slot) {
    struct frame_source *source = pending->source;
    const struct prepared_scene *prepared = source->prepared;
    const struct camera *camera = &prepared->camera;
    const struct frame_state *state = &pending->states[slot];
    if (source->relists)
        upload_coordinates(pending->band_scope, prepared, pending->lists[slot]);
    if (!pending->band)
        upload_frame(pending->scope, &source->uploader, state);
    struct point panned = {(state->view.x - camera->home.x) / camera->projection.density,
                           (state->view.y - camera->home.y) / camera->projection.density};
    for (size_t pass = 0; pass < source->passes->count; pass++) {
        struct list_rows rows = pending->lists[slot]->passes[pass];
        shading_draw(source->shading, pass, rows, state->clock.time, panned,
                     slot * source->list_size + (size_t)rows.first * source->list->list_width);
    }
}

static void list_band(struct scope *scope, void *context, int slot) {
    struct pending_batch *pending = context;
    const struct frame_source *source = pending->source;
    const struct rect band =
        rect_band(pending->states[slot].view, source->band_rows, pending->band);
    pending->lists[slot] =
        run_list_create(scope, source->prepared, source->passes, band, source->list->list_width);
}

static struct pending_batch draw_band(struct pending_batch pending, int band) {
    const struct frame_source *source = pending.source;
    pending.band = band;
    pending.band_scope = scope_create_child(pending.scope);
    if (source->relists)
        parallel_try(pending.band_scope, pending.count, list_band, &pending);
    for (int i = 0; source->shading && i < pending.count; i++)
        draw_frame(&pending, i);
    if (source->shading)
        shading_flush();
    return pending;
}

static void pose_frame(struct scope *scope, void *context, int slot) {
    struct pending_batch *pending = context;
    pending->states[slot] =
        frame_state_create(scope, pending->source->prepared, pending->states[slot].frame);
}

/* Draws its first band. Past the last frame, the batch is empty. */
static struct pending_batch draw_batch(struct scope *scope, struct frame_source *source, int first,
                                       int step) {
    struct pending_batch pending = {
        source, scope_create_child(scope), .first = first,
        .count =
            min_int(source->batch_size, divide_up(source->sequence->frame_count, step) - first)};
    for (int i = 0; i < pending.count; i++) {
        pending.states[i].frame = (first + i) * step;
        pending.lists[i] = source->list;
    }
    parallel_try(pending.scope, pending.count, pose_frame, &pending);
    return draw_band(pending, 0);
}

static bool is_last_band(const struct pending_batch *pending) {
    return pending->band + 1 == pending->source->band_count;
}

/* A batch's frames, in groups that differ only in their water. */
struct compositions {
    struct composition frames[MOST_BATCH_FRAMES];
    int starts[MOST_BATCH_FRAMES + 1], group_count;
};

static void compose_task(void *context, int index) {
    const struct compositions *all = context;
    const int rows = all->frames->prepared->live.grid.height, *start = &all->starts[index / rows];
    compose_blocks(all->frames + start[0], start[1] - start[0], index % rows);
}

static void compose_batch(struct pending_batch *pending) {
    struct frame_source *source = pending->source;
    const struct prepared_scene *prepared = source->prepared;
    struct shaded water = source->shading ? shading_pixels(source->shading) : (struct shaded){0};
    const struct run_list *whole = source->list;
    const size_t run = whole->row_starts[(size_t)pending->band * (size_t)source->band_rows];
    const size_t start = run < whole->runs.count ? whole->runs.items[run].target : 0;
    struct compositions all = {0};
    for (int i = 0; i < pending->count; i++) {
        pixel **frame = &source->frames[i + 1];
        if (!*frame)
            *frame = scope_reserve(source->scope, source->sequence->frame_size, sizeof(pixel));
        all.frames[i] = (struct composition){prepared, pending->lists[i], &pending->states[i],
                                             water, *frame + start};
        for (int side = 0; source->shading && side < 2; side++)
            water.sides[side] += source->list_size / 2;
        if (!i || prepared->camera.pans || prepared->sprites_move ||
            tiles_have_moved(prepared, pending->states[i].frame, pending->states[i - 1].frame))
            all.group_count++;
        all.starts[all.group_count] = i + 1;
    }
    parallel_for(all.group_count * prepared->live.grid.height, compose_task, &all);
    scope_destroy(is_last_band(pending) ? pending->scope : pending->band_scope);
}

/* Composes the batch's band and returns the next, which is drawn meanwhile if there is room. */
static struct pending_batch advance(struct scope *scope, struct pending_batch *pending, int step) {
    struct frame_source *source = pending->source;
    if (source->shading)
        shading_finish(source->shading);
    bool ahead = source->shading && shading_holds(source->shading, source->batch_size);
    if (!ahead)
        compose_batch(pending);
    struct pending_batch next =
        is_last_band(pending) ? draw_batch(scope, source, pending->first + pending->count, step)
                              : draw_band(*pending, pending->band + 1);
    if (ahead)
        compose_batch(pending);
    if (source->shading)
        shading_fetch(source->shading);
    return next;
}

bool frame_source_run(struct scope *scope, struct frame_source *source, int step,
                      bool (*take)(void *context, struct frame_batch batch), void *context) {
    if (source->shading)
        shading_restart(source->shading);
    struct pending_batch pending = draw_batch(scope, source, 0, step);
    bool wanted = true;
    while (wanted && pending.count) {
        struct frame_batch batch = {pending.first, pending.count, source->frames + 1};
        for (int band = 0; band < source->band_count; band++)
            pending = advance(scope, &pending, step);
        pixel *before = source->frames[0];
        source->frames[0] = batch.first ? before : NULL;
        wanted = take(context, batch);
        source->frames[0] = source->frames[batch.count];
        source->frames[batch.count] = before;
    }
    scope_destroy(pending.scope);
    return wanted;
}

/*
 * Some encoders give each core a whole frame. And llvmpipe shades a batch's frames side by side, so
 * with several for each core it finds the planes in its cache.
 */
static int batch_size_for(const struct sequence *sequence) {
    size_t size = sequence->frame_size + 1;
    int frames = core_count() * max_int((int)(BATCH_PIXELS_A_CORE / size), LEAST_FRAMES_A_CORE);
    frames = min_int(frames, (int)(MOST_BATCH_PIXELS / size));
    return clamp_int(frames, 1, min_int(sequence->frame_count, MOST_BATCH_FRAMES));
}

/* A GPU shades faster than it compiles, and a still may be kept for other values. */
static bool is_worth_specializing(const struct renderer *renderer, const struct run_list *list,
                                  int frames) {
    return renderer->is_software && frames > 1 &&
           (int64_t)frames * list->list_width * list->list_height >= SPECIALIZED_PIXELS;
}

struct frame_source *frame_source_create(struct scope *scope, struct renderer *renderer,
                                         const struct prepared_scene *prepared) {
    const struct output *output = &prepared->scene->output;
    struct frame_source *source = NEW(scope, struct frame_source, 1);
    *source = (struct frame_source){.scope = scope, .prepared = prepared};
    bool shows_water = output->show == SHOW_ALL || output->show == SHOW_WATER;
    if (shows_water && prepared_has_water(prepared))
        renderer_start(scope, renderer);
    const struct rect view = camera_view(&prepared->camera, output, 0);
    source->passes = passes_create(scope, prepared);
    source->list = run_list_create(scope, prepared, source->passes, view, renderer->list_width);
    if (shows_water && is_worth_specializing(renderer, source->list, frames_to_render(output))) {
        passes_specialize(scope, source->passes, prepared);
        source->list = run_list_create(scope, prepared, source->passes, view, renderer->list_width);
    }
    source->sequence = sequence_of(scope, prepared, source->list);
    source->batch_size = batch_size_for(source->sequence);
    source->band_rows = source->sequence->frame_size > HUGE_FRAME_PIXELS
                            ? divide_up(BAND_PIXELS, view.width)
                            : view.height;
    source->band_count = divide_up(view.height, source->band_rows);
    source->relists = prepared->camera.pans || source->band_count > 1;
    bool sees_water =
        prepared->camera.pans ? prepared_has_water(prepared) : source->list->list_height;
    if (sees_water && shows_water)
        start_shading(scope, renderer, source);
    return source;
}

const struct sequence *frame_source_sequence(const struct frame_source *source) {
    return source->sequence;
}
