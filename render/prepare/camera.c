#include "render/prepare/camera.h"

#include "render/base/limits.h"
#include "render/water/draw_list.h"

/* The margin that is painted around the view grows with the square of this. */
enum {
    MOST_DENSITY = 16
};

static struct rect on_canvas(const struct camera *camera, struct rect rect) {
    rect = transform_bounds(scaling(camera->projection.density, camera->projection.density), rect);
    return (struct rect){rect.x, rect.y, max_int(rect.width, 1), max_int(rect.height, 1)};
}

/* Folds a position into 0 to `room`, as if it had bounced off the ends. */
static int bounce(double position, int room) {
    return room > 0 ? (int)lround(room - fabs(fmod(fabs(position), 2.0 * room) - room)) : 0;
}

struct rect camera_view(const struct camera *camera, const struct output *output, int frame) {
    struct rect view = camera->home;
    if (!camera->pans)
        return view;
    struct clock clock = clock_at(output, frame);
    /* A loop goes there and back. */
    double seconds = output->loop ? fmin(clock.time, clock.period - clock.time)
                                  : output->time + frame / output->fps;
    double travel = seconds * camera->projection.density;
    view.x = bounce(view.x + output->pan.x * travel, camera->map.width - view.width);
    view.y = bounce(view.y + output->pan.y * travel, camera->map.height - view.height);
    return view;
}

struct camera camera_create(struct scope *scope, const struct scene *scene) {
    const struct output *output = &scene->output;
    struct place place = {.pointer = "/output"};
    double width = output->region.width * output->scale;
    double height = output->region.height * output->scale;
    limit_check_size(scope, width, height, place);
    limit_check(scope, LIMIT_WORK, width * height * frames_to_render(output), place);

    /* A whole scale only repeats pixels, so it is left to the encoder. */
    bool whole = output->scale == floor(output->scale) && !output->smooth;
    if (!whole && output->scale > MOST_DENSITY)
        fail_at(scope, ERROR_OUT_OF_RANGE, (struct place){.pointer = "/output/scale"},
                "Above %d, output.scale must be a whole number and output.smooth false.",
                MOST_DENSITY);
    struct camera camera = {.projection = map_projection(scene->map),
                            .zoom = whole ? (int)output->scale : 1,
                            .pans = output->pan.x != 0 || output->pan.y != 0};
    camera.projection.density = whole ? 1 : output->scale;
    camera.projection.filtered = true;
    camera.home = on_canvas(&camera, output->region);
    camera.map =
        rect_union(camera.home,
                   on_canvas(&camera, (struct rect){0, 0, scene->map->width, scene->map->height}));
    for (int frame = 0; frame < frames_to_render(output); frame++)
        camera.sweep = rect_union(camera.sweep, camera_view(&camera, output, frame));
    return camera;
}
