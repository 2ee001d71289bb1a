#include "api/export/level.h"

#include "api/files/json.h"

#include <string.h>

enum {
    LEVEL_FORMAT = 1,
    MOST_WAKES = 48, /* of the 64 in shaders/targets/shared/game.glsl; the rest are the game's */
};

const char *page_file(struct scope *scope, const struct page *page) {
    if (page->plane == MOTION_PAGE)
        return scope_format(scope, "motion-%d.png", page->x);
    return scope_format(scope, "%s-%d-%d.png", page_plane(page), page->x, page->y);
}

const char *image_file(struct scope *scope, size_t body, const struct uniform *uniform) {
    return scope_format(scope, "%s-%zu.png", uniform->name, body + 1);
}

static json_t *numbers_of(struct scope *scope, const float *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_real(shortest_float(scope, numbers[i])));
    return list;
}

static json_t *rect_of(struct rect rect) {
    return json_pack("[iiii]", rect.x, rect.y, rect.width, rect.height);
}

static json_t *rects_of(const struct rects *rects) {
    json_t *list = json_array();
    vector_each (rect, rects)
        json_array_append_new(list, rect_of(*rect));
    return list;
}

/* Which setting of the scene each uniform is, and which of its numbers C has read as well. */
static json_t *describe_tuning(struct scope *scope, const struct prepared_scene *prepared,
                               size_t body) {
    const struct program *program = &prepared->programs[body];
    json_t *keys = json_object(), *baked = json_object();
    vector_each (uniform, &program->uniforms) {
        if (!uniform->parameter || uniform->type == UNIFORM_IMAGE)
            continue;
        json_object_set_new(keys, uniform->name,
                            json_string(scope_format(scope, "%s.%s", uniform->effect->key,
                                                     uniform->parameter->name)));
        json_t *places = json_owned(scope, json_array());
        for (int at = 0; at < (int)uniform->type; at++)
            if (*uniform->consulted >> at & 1)
                json_array_append_new(places, json_integer(at));
        if (json_array_size(places))
            json_object_set(baked, uniform->name, places);
    }
    return json_pack("{s:i, s:o, s:o}", "water",
                     (int)(program->is_air ? prepared->air.model : body), "keys", keys, "baked",
                     baked);
}

static json_t *describe_body(struct scope *scope, const struct prepared_scene *prepared,
                             const struct pages *pages, const struct exported_shader *shader,
                             size_t body) {
    json_t *uniforms = json_object(), *images = json_object();
    vector_each (item, &shader->uniforms) {
        const struct uniform *uniform = *item;
        if (uniform->image)
            json_object_set_new(images, uniform->name,
                                json_string(image_file(scope, body, uniform)));
        else if (uniform->type == UNIFORM_FLOAT)
            json_object_set_new(uniforms, uniform->name,
                                json_real(shortest_float(scope, *uniform->numbers)));
        else if (uniform->type != UNIFORM_IMAGE)
            json_object_set_new(uniforms, uniform->name,
                                numbers_of(scope, uniform->numbers, uniform->type));
    }
    unsigned fields = settings_fields(prepared->programs[body].settings);
    return json_pack("{s:s, s:o, s:o, s:b, s:b, s:b, s:o, s:o}", "shader", shader->file, "uniforms",
                     uniforms, "images", images, "reflects", fields & FIELD_REFLECTIONS, "mirrors",
                     fields & FIELD_SCENERY, "air", prepared->programs[body].is_air, "rects",
                     rects_of(&pages->bodies[body]), "tuning",
                     describe_tuning(scope, prepared, body));
}

static json_t *describe_wakes(struct scope *scope, const struct prepared_scene *prepared) {
    json_t *frames = json_owned(scope, json_array());
    for (int frame = 0; prepared->has_moving_ripples && frame < prepared->scene->output.frames;
         frame++) {
        struct scope *scratch = scope_create_child(scope);
        const struct ripples ripples = frame_state_create(scratch, prepared, frame).ripples;
        if (ripples.count > MOST_WAKES)
            fail_at(scope, ERROR_TOO_LARGE, (struct place){.pointer = "/sprites"},
                    "The moving sprites leave %zu pieces of wake at once, and an export holds %d. "
                    "Set \"ripples\": false on some.",
                    ripples.count, MOST_WAKES);
        json_array_append_new(frames,
                              numbers_of(scratch, (const float *)ripples.items, ripples.count * 8));
        scope_destroy(scratch);
    }
    return frames;
}

json_t *level_describe(struct scope *scope, const struct prepared_scene *prepared,
                       const struct pages *pages, const struct exported_shader *shaders) {
    const struct scene *scene = prepared->scene;
    const struct output *output = &scene->output;
    const struct clock clock = clock_at(output, 0);
    json_t *wakes = describe_wakes(scope, prepared), *list = json_array(), *bodies = json_array();
    vector_each (page, &pages->list)
        json_array_append_new(list,
                              json_pack("{s:s, s:s, s:i, s:i}", "file", page_file(scope, page),
                                        "plane", page_plane(page), "x", page->x, "y", page->y));
    for (size_t body = 0; body < scene->bodies.count; body++)
        json_array_append_new(bodies, describe_body(scope, prepared, pages, &shaders[body], body));
    return json_owned(
        scope, json_pack("{s:i, s:o, s:f, s:f, s:o, s:b, s:f, s:f, s:i, s:f, s:[ii], "
                         "s:[ii], s:o, s:o, s:o, s:O}",
                         "format", LEVEL_FORMAT, "view", rect_of(output->region), "scale",
                         output->scale, "density", prepared->camera.projection.density, "window",
                         rect_of(prepared->window), "tiles", output->tileable, "start", clock.time,
                         "loop_seconds", clock.period, "frames", output->frames, "fps", output->fps,
                         "page_size", pages->width, pages->height, "blocks", pages->grid.width,
                         pages->grid.height, "pages", list, "bodies", bodies, "over",
                         rects_of(&pages->over), "wakes", wakes));
}

/* A list or an object that holds no other takes one line. */
static void add_value(struct text *text, json_t *value, bool is_lua, int depth) {
    const char *key = NULL, *gap = "", *brackets = json_is_array(value) && !is_lua ? "[]" : "{}";
    json_t *item = NULL;
    if (json_is_number(value)) {
        text_add(text, "%.15g", json_number_value(value));
        return;
    }
    if (json_is_string(value) || json_is_boolean(value)) {
        if (json_is_string(value))
            text_add(text, "\"%s\"", json_string_value(value));
        else
            text_add(text, "%s", json_is_true(value) ? "true" : "false");
        return;
    }
    bool is_short = json_is_array(value)
                        ? !json_array_size(value) || json_is_number(json_array_get(value, 0))
                        : !json_object_size(value) || json_object_get(value, "file");
    const char *indent = is_short ? "" : scope_format(text->scope, "\n%*s", 2 * depth + 2, "");
    text_add(text, "%c", brackets[0]);
    json_object_foreach (value, key, item) {
        text_add(text, is_lua ? "%s%s%s = " : "%s%s\"%s\": ", gap, indent, key);
        add_value(text, item, is_lua, depth + 1);
        gap = is_short ? ", " : ",";
    }
    for (size_t i = 0; i < json_array_size(value); i++, gap = is_short ? ", " : ",") {
        text_add(text, "%s%s", gap, indent);
        add_value(text, json_array_get(value, i), is_lua, depth + 1);
    }
    text_add(text, "%.*s%c", is_short ? 0 : 2 * depth + 1, indent, brackets[1]);
}

const char *level_write(struct scope *scope, json_t *level, bool is_lua) {
    struct text text = {.scope = scope};
    add_value(&text, level, is_lua, 0);
    return scope_format(scope, "%s%s\n", is_lua ? "return " : "", text_string(&text));
}
