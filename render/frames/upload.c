#include "render/frames/upload.h"

#include "render/base/parallel.h"

enum {
    SLAB_PIXELS = 8 << 20
};

static void upload(const struct prepared_scene *prepared, enum plane plane, struct rect area) {
    struct image image = {prepared->window.width, prepared->window.height, prepared->planes[plane]};
    area.x -= prepared->window.x;
    area.y -= prepared->window.y;
    plane_upload(plane, &image, area);
}

void upload_planes(struct scope *scope, const struct prepared_scene *prepared) {
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        if (prepared->planes[plane]) {
            plane_create(scope, plane, prepared->window.width, prepared->window.height);
            renderer_check(scope);
            upload(prepared, plane, prepared->window);
            scope_forget(prepared->planes[plane], rect_area(prepared->window) * sizeof(pixel));
        }
}

void upload_coordinates(struct scope *scope, const struct prepared_scene *prepared,
                        const struct run_list *list) {
    if (!list->list_height)
        return;
    struct scope *scratch = scope_create_child(scope);
    struct image coordinates = {list->list_width, list->list_height};
    coordinates.pixels = scope_reserve(scratch, rect_area(image_rect(&coordinates)), sizeof(pixel));
    run_list_coordinates(list, prepared->window, coordinates.pixels);
    plane_create(scope, PLANE_SITES, coordinates.width, coordinates.height);
    plane_upload(PLANE_SITES, &coordinates, image_rect(&coordinates));
    scope_destroy(scratch);
}

struct repaint {
    const struct prepared_scene *prepared;
    const struct frame_state *state;
    bool stale[PLANE_COUNT];
    int first_row;
};

static void repaint_row(void *context, int index) {
    const struct repaint *job = context;
    int row = job->first_row + index;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        for (struct rect run = {0};
             job->stale[plane] && blocks_next_run(&job->prepared->live_planes[plane], row, &run);)
            prepared_paint_plane(job->prepared, job->state, plane, run);
}

static void upload_rows(const struct prepared_scene *prepared, enum plane plane, int first,
                        int count) {
    const struct rect window = prepared->window;
    for (int row = first; row < first + count; row++)
        for (struct rect run = {0}; blocks_next_run(&prepared->live_planes[plane], row, &run);)
            upload(prepared, plane, run);
    struct rect slab = rect_intersect(window, (struct rect){window.x, window.y + first * BLOCK_SIZE,
                                                            window.width, count * BLOCK_SIZE});
    if (slab.height < window.height)
        scope_forget(prepared->planes[plane] + rect_index(window, slab.x, slab.y),
                     rect_area(slab) * sizeof(pixel));
}

/* Most frames fall between two steps of the tiles' animations. */
static bool tiles_have_moved(const struct prepared_scene *prepared, int frame, int last) {
    const struct output *output = &prepared->scene->output;
    vector_each (tile, &prepared->animations)
        if (last < 0 ||
            tile_cel(*tile, clock_at(output, frame)) != tile_cel(*tile, clock_at(output, last)))
            return true;
    return false;
}

void upload_frame(const struct prepared_scene *prepared, const struct frame_state *state,
                  int last) {
    struct repaint job = {prepared, state};
    bool any = false;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        any |= job.stale[plane] =
            prepared->planes[plane] && prepared->live_planes[plane].any &&
            (plane != PLANE_ART || tiles_have_moved(prepared, state->frame, last));
    if (any) /* an upload waits for the frames before, so they had better be under way */
        shading_flush();
    /* A slab at a time, so that a huge plane is never in memory twice over. */
    const int slab = SLAB_PIXELS / (prepared->window.width * BLOCK_SIZE) + 1,
              rows = prepared->live.grid.height;
    for (; any && job.first_row < rows; job.first_row += slab) {
        int count = min_int(slab, rows - job.first_row);
        parallel_for(count, repaint_row, &job);
        for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
            if (job.stale[plane])
                upload_rows(prepared, plane, job.first_row, count);
    }
}
