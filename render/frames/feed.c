#include "render/frames/feed.h"

#include "render/base/parallel.h"

enum {
    SLAB_PIXELS = 8 << 20
};

static void upload(const struct stage *stage, enum plane plane, struct rect area) {
    struct image image = {stage->window.width, stage->window.height, stage->planes[plane]};
    area.x -= stage->window.x;
    area.y -= stage->window.y;
    plane_upload(plane, &image, area);
}

void feed_planes(struct scope *scope, const struct stage *stage) {
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        if (stage->planes[plane]) {
            plane_create(scope, plane, stage->window.width, stage->window.height);
            renderer_check(scope);
            upload(stage, plane, stage->window);
            scope_forget(stage->planes[plane], rect_area(stage->window) * sizeof(pixel));
        }
}

void feed_sites(struct scope *scope, const struct stage *stage, const struct shot *shot) {
    if (!shot->site_rows)
        return;
    struct scope *scratch = scope_create_child(scope);
    struct image sites = {shot->site_columns, shot->site_rows};
    sites.pixels = scope_reserve(scratch, rect_area(image_rect(&sites)), sizeof(pixel));
    shot_list_sites(shot, stage->window, sites.pixels);
    plane_create(scope, PLANE_SITES, sites.width, sites.height);
    plane_upload(PLANE_SITES, &sites, image_rect(&sites));
    scope_destroy(scratch);
}

struct repaint {
    const struct stage *stage;
    const struct moment *moment;
    bool stale[PLANE_COUNT];
    int first_row;
};

static void repaint_row(void *context, int index) {
    const struct repaint *job = context;
    int row = job->first_row + index;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        for (struct rect run = {0};
             job->stale[plane] && blocks_next_run(&job->stage->live_planes[plane], row, &run);)
            stage_paint_plane(job->stage, job->moment, plane, run);
}

static void upload_rows(const struct stage *stage, enum plane plane, int first, int count) {
    const struct rect window = stage->window;
    for (int row = first; row < first + count; row++)
        for (struct rect run = {0}; blocks_next_run(&stage->live_planes[plane], row, &run);)
            upload(stage, plane, run);
    struct rect slab = rect_intersect(window, (struct rect){window.x, window.y + first * BLOCK_SIZE,
                                                            window.width, count * BLOCK_SIZE});
    if (slab.height < window.height)
        scope_forget(stage->planes[plane] + rect_index(window, slab.x, slab.y),
                     rect_area(slab) * sizeof(pixel));
}

/* Most frames fall between two steps of the tiles' animations. */
static bool tiles_have_moved(const struct stage *stage, int frame, int last) {
    const struct output *output = &stage->scene->output;
    vector_each (tile, &stage->animations)
        if (last < 0 ||
            tile_cel(*tile, clock_at(output, frame)) != tile_cel(*tile, clock_at(output, last)))
            return true;
    return false;
}

void feed_moment(const struct stage *stage, const struct moment *moment, int last) {
    struct repaint job = {stage, moment};
    bool any = false;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        any |= job.stale[plane] =
            stage->planes[plane] && stage->live_planes[plane].any &&
            (plane != PLANE_ART || tiles_have_moved(stage, moment->frame, last));
    if (any) /* an upload waits for the frames before, so they had better be under way */
        shading_flush();
    /* A slab at a time, so that a huge plane is never in memory twice over. */
    const int slab = SLAB_PIXELS / (stage->window.width * BLOCK_SIZE) + 1,
              rows = stage->live.grid.height;
    for (; any && job.first_row < rows; job.first_row += slab) {
        int count = min_int(slab, rows - job.first_row);
        parallel_for(count, repaint_row, &job);
        for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
            if (job.stale[plane])
                upload_rows(stage, plane, job.first_row, count);
    }
}
