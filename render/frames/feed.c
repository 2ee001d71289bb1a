#include "render/frames/feed.h"

#include "render/base/parallel.h"
#include "render/gl/planes.h"

/* A plane that is a picture of the window. */
struct source {
    enum plane plane;
    pixel *pixels; /* NULL if no effect reads it */
    const struct blocks *live;
    void (*repaint)(const struct stage *, const struct moment *, struct rect);
};

static void repaint_art(const struct stage *stage, const struct moment *moment, struct rect area) {
    struct scope *scratch = scope_create();
    struct canvas fresh = canvas_create(scratch, area, true);
    canvas_clear(&fresh, area, stage->scene->map->background);
    canvas_paint(&fresh, area, &stage->map, &moment->clock);
    for (int y = area.y; y < area.y + area.height; y++) {
        pixel *art = stage->still.under + rect_index(stage->window, area.x, y);
        const pixel *now = fresh.under + rect_index(area, area.x, y);
        /* Where the shore has moved in, the art must not depend on which frame came before. */
        for (int x = 0; x < area.width; x++)
            art[x] = with_alpha(now[x] ? now[x] : stage->water_colors[0], alpha_of(art[x]));
    }
    scope_destroy(scratch);
}

enum {
    SOURCE_COUNT = PLANE_COUNT - 1
};

struct sources {
    struct source list[SOURCE_COUNT];
};

static struct sources sources_of(const struct stage *stage) {
    return (struct sources){{
        {PLANE_ART, stage->still.under, &stage->live_art, repaint_art},
        {PLANE_REFLECTIONS, stage->reflections.over, &stage->live_reflections, stage_reflect},
    }};
}

static void upload(const struct stage *stage, const struct source *source, struct rect area) {
    struct image image = {stage->window.width, stage->window.height, source->pixels};
    area.x -= stage->window.x;
    area.y -= stage->window.y;
    plane_upload(source->plane, &image, area);
}

void feed_planes(struct scope *scope, const struct stage *stage) {
    struct sources sources = sources_of(stage);
    for (const struct source *source = sources.list; source < sources.list + SOURCE_COUNT; source++)
        if (source->pixels) {
            plane_create(scope, source->plane, stage->window.width, stage->window.height);
            renderer_check(scope);
            upload(stage, source, stage->window);
        }
}

void feed_sites(struct scope *scope, const struct stage *stage, const struct shot *shot,
                pixel *room) {
    struct image sites = {SITE_COLUMNS, shot->site_rows, room};
    shot_list_sites(shot, stage->window, room);
    plane_create(scope, PLANE_SITES, sites.width, sites.height);
    plane_upload(PLANE_SITES, &sites, image_rect(&sites));
}

struct repaint {
    const struct stage *stage;
    const struct moment *moment;
    const struct source *source;
};

static void repaint_row(void *context, int row) {
    const struct repaint *job = context;
    for (struct rect run = {0}; blocks_next_run(job->source->live, row, &run);)
        job->source->repaint(job->stage, job->moment, run);
}

void feed_moment(const struct stage *stage, const struct moment *moment) {
    struct sources sources = sources_of(stage);
    for (const struct source *source = sources.list; source < sources.list + SOURCE_COUNT;
         source++) {
        if (!source->pixels || !source->live->any)
            continue;
        int rows = source->live->grid.height;
        parallel_for(rows, repaint_row, &(struct repaint){stage, moment, source});
        for (int row = 0; row < rows; row++)
            for (struct rect run = {0}; blocks_next_run(source->live, row, &run);)
                upload(stage, source, run);
    }
}
