#include "render/gl/shading.h"

#include "render/base/random.h"
#include "render/gl/assemble.h"
#include "render/gl/planes.h"

#include <GLES3/gl3.h>

enum {
    MOST_STRIPS = 64
};

struct uniform {
    GLint location;
    enum parameter_kind kind;
    const struct value *value;
    GLint texture;
};

/* One body's program. */
struct pass {
    GLuint program;
    GLint time, camera, first_row, strip_rows, row_size;
    VECTOR(struct uniform) uniforms;
};

struct shading {
    struct scope *scope;
    struct renderer *renderer;
    struct shading_options options;
    struct pass *passes;
    const struct pass *current;
    struct strip {
        size_t at;
        struct rect area;
    } strips[MOST_STRIPS]; /* drawn, and not yet read */
    int strip_count;
};

static GLint upload_image(struct scope *scope, const struct image *image, const char *name) {
    GLint most = 0, texture = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    if (max_int(image->width, image->height) > most)
        fail(scope, ERROR_TOO_LARGE, "The image for %s is over %d pixels a side. Make it smaller.",
             name, most);
    texture_create(scope, GL_TEXTURE_2D, PLANE_COUNT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->pixels);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    return texture;
}

static void find_uniforms(struct scope *scope, struct pass *pass, const struct setting *setting) {
    for (size_t i = 0; i < setting->effect->parameters.count; i++) {
        const struct parameter *parameter = &setting->effect->parameters.items[i];
        const char *name = uniform_name(scope, setting->effect, parameter);
        struct uniform uniform = {glGetUniformLocation(pass->program, name), parameter->kind,
                                  &setting->values[i], 0};
        if (uniform.location < 0)
            continue;
        if (uniform.value->image)
            uniform.texture = upload_image(scope, uniform.value->image, name);
        vector_push(scope, &pass->uniforms, uniform);
    }
}

struct shading *shading_create(struct scope *scope, struct renderer *renderer,
                               const struct shading_options *options) {
    size_t count = options->scene->bodies.count;
    struct shading *shading = NEW(scope, struct shading, 1);
    *shading = (struct shading){scope, renderer, *options, NEW(scope, struct pass, count)};
    readback_reserve(scope, &renderer->readback, options->room);
    for (size_t i = 0; i < count; i++) {
        struct settings settings = options->scene->bodies.items[i].settings;
        settings.tileable = options->scene->output.tileable;
        settings.empty_fields = ~options->fields;
        struct pass *pass = &shading->passes[i];
        pass->program = programs_get(scope, renderer->programs, &settings);
        pass->time = glGetUniformLocation(pass->program, "given_loop_time");
        pass->camera = glGetUniformLocation(pass->program, "given_camera");
        pass->first_row = glGetUniformLocation(pass->program, "given_first_row");
        pass->strip_rows = glGetUniformLocation(pass->program, "strip_rows");
        pass->row_size = glGetUniformLocation(pass->program, "given_row_size");
        vector_each (setting, &settings)
            find_uniforms(scope, pass, setting);
    }
    return shading;
}

static void set_parameters(const struct pass *pass) {
    int unit = PLANE_COUNT;
    vector_each (uniform, &pass->uniforms) {
        const float *numbers = uniform->value->numbers;
        if (uniform->kind == PARAMETER_NUMBER)
            glUniform1fv(uniform->location, 1, numbers);
        if (uniform->kind == PARAMETER_POINT)
            glUniform2fv(uniform->location, 1, numbers);
        if (uniform->kind == PARAMETER_COLOR)
            glUniform4fv(uniform->location, 1, numbers);
        if (uniform->kind == PARAMETER_MATRIX)
            glUniformMatrix3fv(uniform->location, 1, GL_FALSE, numbers);
        if (uniform->kind == PARAMETER_IMAGE) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, uniform->texture);
            glUniform1i(uniform->location, unit++);
        }
    }
}

static void set_number(GLuint program, const char *name, double value) {
    glUniform1f(glGetUniformLocation(program, name), (float)value);
}

static void set_pair(GLuint program, const char *name, double x, double y) {
    glUniform2f(glGetUniformLocation(program, name), (float)x, (float)y);
}

/* Sets every uniform: another body, or an earlier render, may have used the same program. */
static void use_pass(struct shading *shading, size_t body, struct clock clock) {
    const struct shading_options *options = &shading->options;
    const struct scene *scene = options->scene;
    const struct rect window = options->window;
    const pixel color = options->colors[body];
    shading->current = &shading->passes[body];
    GLuint program = shading->current->program;
    glUseProgram(program);
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        glUniform1i(glGetUniformLocation(program, plane_table[plane].name), plane);
    set_pair(program, "given_window_corner", window.x, window.y);
    set_pair(program, "given_last_cell", window.width - 0.5, window.height - 0.5);
    set_pair(program, "given_texel_size", 1.0 / page_side(window.width),
             1.0 / page_side(window.height));
    set_pair(program, "given_map_size", scene->map->width, scene->map->height);
    set_pair(program, "tile_corner", options->view.x / options->density,
             options->view.y / options->density);
    set_pair(program, "tile_size", options->view.width / options->density,
             options->view.height / options->density);
    set_number(program, "given_page_columns", divide_up(window.width, PAGE_SIZE));
    set_number(program, "given_density", options->density);
    set_number(program, "given_loop_seconds", clock.period);
    set_number(program, "given_seed", random_mix(scene->seed, 0) >> 8); /* exact as a float */
    set_number(program, "given_water_alone", scene->output.show == SHOW_WATER);
    glUniform3f(glGetUniformLocation(program, "given_own_color"), (float)channel_of(color, 0) / 255,
                (float)channel_of(color, 1) / 255, (float)channel_of(color, 2) / 255);
    set_parameters(shading->current);
}

void shading_finish(struct shading *shading) {
    for (int i = 0; i < shading->strip_count; i++)
        readback_fill(&shading->renderer->readback, shading->strips[i].area, shading->strips[i].at);
    shading->strip_count = 0;
}

/* Under the last strip, or else beside it, or else in a target that has been read. */
static struct rect find_room(struct shading *shading, int rows) {
    const struct rect first = {0, 0, shading->renderer->list_width / 2, rows};
    struct rect room = first;
    if (!shading->strip_count)
        return room;
    struct rect last = shading->strips[shading->strip_count - 1].area;
    if (last.y + last.height + rows <= TARGET_ROWS)
        room = (struct rect){last.x, last.y + last.height, room.width, rows};
    else
        room.x = last.x + last.width;
    if (shading->strip_count < MOST_STRIPS && room.x < shading->renderer->target_width)
        return room;
    shading_finish(shading);
    return first;
}

void shading_restart(struct shading *shading) {
    shading->current = NULL;
    shading->strip_count = 0;
}

void shading_draw(struct shading *shading, size_t body, struct list_rows rows, struct clock clock,
                  struct point camera, size_t at) {
    if (!rows.count)
        return;
    if (shading->current != &shading->passes[body])
        use_pass(shading, body, clock);
    glUniform1f(shading->current->time, (float)clock.time);
    glUniform2f(shading->current->camera, (float)camera.x, (float)camera.y);
    glUniform1f(shading->current->row_size, 1.0F / (float)page_side(rows.of));
    for (int row = 0; row < rows.count; row += TARGET_ROWS) {
        struct rect area = find_room(shading, min_int(rows.count - row, TARGET_ROWS));
        shading->strips[shading->strip_count++] =
            (struct strip){at + (size_t)row * shading->renderer->list_width, area};
        glUniform1f(shading->current->first_row, (float)(rows.first + row) + 0.5F);
        glUniform1f(shading->current->strip_rows, (float)area.height);
        glViewport(area.x, area.y, 2 * area.width, 2 * area.height);
        glScissor(area.x, area.y, area.width, area.height);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void shading_flush(void) {
    glFlush();
}

/* llvmpipe reads on the calling thread, which would then wait for the drawing. */
void shading_fetch(struct shading *shading) {
    if (shading->renderer->is_software)
        return;
    shading_finish(shading);
    glFlush();
}

const pixel *shading_pixels(struct shading *shading) {
    const pixel *pixels = readback_pixels(&shading->renderer->readback);
    renderer_check(shading->scope);
    return pixels;
}

/* Strips fill at least half of each of the two targets. */
bool shading_holds(const struct shading *shading, int frames) {
    size_t rows = shading->options.room / (size_t)shading->renderer->list_width;
    size_t strips = (size_t)frames * shading->options.scene->bodies.count + rows / TARGET_ROWS;
    return strips <= MOST_STRIPS &&
           shading->options.room <= (size_t)shading->renderer->target_width * TARGET_ROWS;
}
