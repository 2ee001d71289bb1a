#include "render/frames/upload.h"

#include "render/base/parallel.h"
#include "render/gl/textures.h"
#include "render/prepare/wakes.h"

#include <string.h>

enum {
    SLAB_PIXELS = 8 << 20, /* so that a huge plane is never in memory twice over */
    RIPPLES_BIN = 16,      /* as in shaders/targets/tarn.glsl */
};

static void upload_image(struct scope *scope, int unit, struct image image) {
    pages_create(scope, unit, image.width, image.height);
    renderer_check(scope);
    pages_upload(unit, image.width, image_rect(&image), image.pixels, image.width);
}

struct uploader upload_planes(struct scope *scope, const struct prepared_scene *prepared) {
    const struct rect window = prepared->window;
    int rows = min_int(SLAB_PIXELS / (window.width * BLOCK_SIZE) + 1, prepared->live.grid.height);
    struct uploader uploader = {prepared, -1, rows};
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++) {
        if (!prepared->planes[plane])
            continue;
        upload_image(scope, plane,
                     (struct image){window.width, window.height, prepared->planes[plane]});
        if (prepared->live_planes[plane].any)
            uploader.slabs[plane] =
                scope_reserve(scope, (size_t)rows * BLOCK_SIZE * window.width, sizeof(pixel));
    }
    return uploader;
}

void upload_coordinates(struct scope *scope, const struct prepared_scene *prepared,
                        const struct run_list *list) {
    if (!list->list_height)
        return;
    struct scope *scratch = scope_create_child(scope);
    struct image coordinates = {list->list_width / 2, list->list_height};
    coordinates.pixels = scope_reserve(scratch, rect_area(image_rect(&coordinates)), sizeof(pixel));
    run_list_coordinates(list, prepared->window, coordinates.pixels);
    upload_image(scope, UNIT_LIST, coordinates);
    scope_destroy(scratch);
}

/* First a vector for each bin, with the range of its ripples, and then two for each of those. */
static void upload_ripples(struct scope *scope, const struct prepared_scene *prepared,
                           const struct ripples *ripples) {
    struct scope *scratch = scope_create_child(scope);
    const struct rect *bounds =
        wakes_bounds(scratch, prepared->scene, ripples, prepared->camera.projection.density);
    struct bins bins = bins_create(scratch, bounds, ripples->count, prepared->window, RIPPLES_BIN);
    size_t bin_count = rect_area(cells_touching(prepared->window, RIPPLES_BIN, prepared->window));
    size_t first = (bin_count + 1) / 2, count = bins.starts ? bins.starts[bin_count] : 0;
    size_t rows = 2 * (first + count) / PAGE_SIZE + 1;
    float *numbers = NEW(scratch, float, 4 * rows * PAGE_SIZE);
    for (size_t bin = 0; count && bin < bin_count; bin++) {
        numbers[4 * bin] = (float)(first + bins.starts[bin]);
        numbers[4 * bin + 1] = (float)(first + bins.starts[bin + 1]);
    }
    for (size_t i = 0; i < count; i++)
        memcpy(numbers + 8 * (first + i), &ripples->items[bins.entries[i]], sizeof(struct ripple));
    vectors_create(scope, UNIT_RIPPLES, numbers, (int)rows);
    scope_destroy(scratch);
}

struct repaint {
    const struct prepared_scene *prepared;
    const struct frame_state *state;
    struct rect slab;
    pixel *pixels[PLANE_COUNT]; /* NULL for a plane that is up to date */
    int first_row;
};

static void repaint_row(void *context, int index) {
    const struct repaint *job = context;
    int row = job->first_row + index;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        for (struct rect run = {0};
             job->pixels[plane] && blocks_next_run(&job->prepared->live_planes[plane], row, &run);)
            prepared_paint_plane(job->prepared, job->state, plane,
                                 &(struct canvas){job->slab, job->pixels[plane]}, run);
}

static void upload_row(const struct repaint *job, enum plane plane, int row) {
    const struct rect window = job->prepared->window;
    for (struct rect run = {0}; blocks_next_run(&job->prepared->live_planes[plane], row, &run);)
        pages_upload(plane, window.width,
                     (struct rect){run.x - window.x, run.y - window.y, run.width, run.height},
                     job->pixels[plane] + rect_index(job->slab, run.x, run.y), window.width);
}

void upload_frame(struct scope *scope, struct uploader *uploader, const struct frame_state *state) {
    const struct prepared_scene *prepared = uploader->prepared;
    struct repaint job = {prepared, state};
    bool any = false;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        if (uploader->slabs[plane] &&
            (plane != PLANE_ART || tiles_have_moved(prepared, state->frame, uploader->frame))) {
            job.pixels[plane] = uploader->slabs[plane];
            any = true;
        }
    uploader->frame = state->frame;
    if (any) /* an upload waits for the frames before, so they had better be under way */
        shading_flush();
    const int rows = prepared->live.grid.height;
    for (; any && job.first_row < rows; job.first_row += uploader->slab_rows) {
        int count = min_int(uploader->slab_rows, rows - job.first_row);
        job.slab = rect_band(prepared->window, uploader->slab_rows * BLOCK_SIZE,
                             job.first_row / uploader->slab_rows);
        parallel_for(count, repaint_row, &job);
        for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
            for (int row = 0; job.pixels[plane] && row < count; row++)
                upload_row(&job, plane, job.first_row + row);
    }
    if (prepared->has_moving_ripples)
        upload_ripples(scope, prepared, &state->ripples);
}
