#include "render/frames/feed.h"

#include "render/base/parallel.h"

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
        }
}

void feed_sites(struct scope *scope, const struct stage *stage, const struct shot *shot,
                pixel *room) {
    struct image sites = {SITE_COLUMNS, shot->site_rows, room};
    if (!sites.height)
        return;
    shot_list_sites(shot, stage->window, room);
    plane_create(scope, PLANE_SITES, sites.width, sites.height);
    plane_upload(PLANE_SITES, &sites, image_rect(&sites));
}

struct repaint {
    const struct stage *stage;
    const struct moment *moment;
};

static bool is_live(const struct stage *stage, enum plane plane) {
    return stage->planes[plane] && stage->live_planes[plane].any;
}

static void repaint_row(void *context, int row) {
    const struct repaint *job = context;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        for (struct rect run = {0}; is_live(job->stage, plane) &&
                                    blocks_next_run(&job->stage->live_planes[plane], row, &run);)
            stage_paint_plane(job->stage, job->moment, plane, run);
}

void feed_moment(const struct stage *stage, const struct moment *moment) {
    int rows = stage->live.grid.height;
    bool painted = false;
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++) {
        if (!is_live(stage, plane))
            continue;
        if (!painted)
            parallel_for(rows, repaint_row, &(struct repaint){stage, moment});
        painted = true;
        for (int row = 0; row < rows; row++)
            for (struct rect run = {0}; blocks_next_run(&stage->live_planes[plane], row, &run);)
                upload(stage, plane, run);
    }
}
