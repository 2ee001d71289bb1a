#include "render/prepare/air.h"

#include "render/find/find.h"
#include "render/paint/blend.h"
#include "render/water/ripples.h"

#include <string.h>

static bool can_splash(const struct scene *scene) {
    bool moves = scene->output.interactive;
    vector_each (sprite, &scene->sprites)
        moves |= sprite->track && sprite->ripples;
    return moves && scene->waters->any;
}

static bool works_in_air(const struct air *air, const struct effect *effect) {
    return effect->air == IN_AIR_ALWAYS || (effect->air == IN_AIR_WITH_BACKDROP && air->has_sky) ||
           (effect->air == IN_AIR_WITH_SPLASHES && air->has_splashes);
}

const struct scene *air_add(struct scope *scope, const struct scene *scene, struct air *air) {
    const bool moves = can_splash(scene);
    for (size_t i = scene->bodies.count; i-- > 0;) {
        const struct settings *settings = &scene->bodies.items[i].settings;
        bool splashes = moves && settings_number(settings, SPLASH_STRENGTH) > 0;
        air->has_sky |= settings_number(settings, SKY_BACKDROP) > 0;
        air->has_splashes |= splashes;
        air->model = splashes ? i : air->model;
    }
    if (scene->output.show != SHOW_ALL || !(air->has_sky || air->has_splashes)) {
        *air = (struct air){0};
        return scene;
    }
    if (scene->bodies.count == MOST_BODIES)
        fail_at(scope, ERROR_TOO_LARGE, (struct place){.pointer = "/water"},
                "With sky.backdrop or splashes, a scene can have %d bodies of water at most.",
                MOST_BODIES - 1);
    struct body body = {0};
    vector_each (setting, &scene->bodies.items[air->model].settings)
        if (works_in_air(air, setting->effect))
            vector_push(scope, &body.settings, *setting);
    struct scene *copy = scope_copy(scope, scene, sizeof *scene);
    memset(&copy->bodies, 0, sizeof copy->bodies);
    vector_each (water, &scene->bodies)
        vector_push(scope, &copy->bodies, *water);
    vector_push(scope, &copy->bodies, body);
    air->body = (int)copy->bodies.count;
    return copy;
}

void air_find_pools(struct scope *scope, struct air *air, const struct scene *scene,
                    const struct projection *projection, struct rect window) {
    if (!air->has_splashes)
        return;
    bool splashes[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < scene->bodies.count; i++)
        splashes[i + 1] = settings_number(&scene->bodies.items[i].settings, SPLASH_STRENGTH) > 0;
    air->rect = window;
    air->above_pools = NEW(scope, bool, rect_area(window));
    struct scope *scratch = scope_create_child(scope);
    const uint8_t *bodies = paint_bodies(scratch, &scene->waters->stamps, projection, window);
    int *room = NEW(scratch, int, (size_t)window.width);
    const int most = ceil_int(SPLASH_REACH * projection->density);
    for (size_t at = rect_area(window); at > 0; at -= (size_t)window.width)
        for (int x = 0; x < window.width; x++) {
            size_t here = at - (size_t)window.width + (size_t)x;
            air->above_pools[here] = room[x] > 0;
            room[x] = splashes[bodies[here]] ? most : room[x] - 1;
        }
    scope_destroy(scratch);
}

void air_paint(const struct air *air, const struct canvas *canvas, struct rect area) {
    if (!air->body || !canvas->body)
        return;
    rect_each (x, y, area) {
        size_t at = rect_index(canvas->rect, x, y);
        bool is_air = (air->has_sky && alpha_of(canvas->over[at]) < 255) ||
                      (air->has_splashes && air->above_pools[rect_index(air->rect, x, y)]);
        if (!is_air || canvas->body[at] & BODY_NUMBER)
            continue;
        canvas->body[at] = (uint8_t)(air->body | BODY_BURIED);
        /* Drops fly in front of the map, so their effect draws that too. */
        if (air->has_splashes)
            canvas->over[at] = 0;
    }
}
