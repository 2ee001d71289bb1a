#include "render/gl/shading.h"

#include "render/gl/textures.h"

#include <GLES3/gl31.h>

enum {
    MOST_STRIPS = 64
};

struct binding {
    const struct uniform *uniform;
    GLint location;
    GLuint texture;
};

/* One program, and where its uniforms are. */
struct pass {
    GLuint program;
    bool computes;
    GLint time, camera, first_row, strip_rows, row_size, strip_corner;
    VECTOR(struct binding) bindings;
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

static struct pass pass_create(struct scope *scope, struct renderer *renderer,
                               const struct program *program) {
    struct pass pass = {programs_get(scope, renderer->programs, program),
                        programs_compute(renderer->programs, program)};
    pass.strip_corner = glGetUniformLocation(pass.program, "strip_corner");
    pass.time = glGetUniformLocation(pass.program, "given_loop_time");
    pass.camera = glGetUniformLocation(pass.program, "given_camera");
    pass.first_row = glGetUniformLocation(pass.program, "given_first_row");
    pass.strip_rows = glGetUniformLocation(pass.program, "given_strip_rows");
    pass.row_size = glGetUniformLocation(pass.program, "given_row_size");
    vector_each (uniform, &program->uniforms) {
        const char *name = uniform->type > UNIFORM_MAT3
                               ? uniform->name
                               : scope_format(scope, "given_%s", uniform->name);
        GLint location = glGetUniformLocation(pass.program, name);
        if (location >= 0)
            vector_push(scope, &pass.bindings,
                        {uniform, location,
                         uniform->image ? image_upload(scope, uniform->image, name) : 0});
    }
    return pass;
}

struct shading *shading_create(struct scope *scope, struct renderer *renderer,
                               const struct shading_options *options) {
    struct shading *shading = NEW(scope, struct shading, 1);
    *shading = (struct shading){scope, renderer, *options, NEW(scope, struct pass, options->count)};
    readback_reserve(scope, &renderer->readback, options->room);
    for (size_t i = 0; i < options->count; i++)
        shading->passes[i] = pass_create(scope, renderer, &options->programs[i]);
    return shading;
}

static void set_uniforms(const struct pass *pass) {
    int unit = UNIT_IMAGES;
    vector_each (binding, &pass->bindings) {
        const float *numbers = binding->uniform->numbers;
        switch (binding->uniform->type) {
        case UNIFORM_FLOAT:
            glUniform1fv(binding->location, 1, numbers);
            break;
        case UNIFORM_VEC2:
            glUniform2fv(binding->location, 1, numbers);
            break;
        case UNIFORM_VEC3:
            glUniform3fv(binding->location, 1, numbers);
            break;
        case UNIFORM_VEC4:
            glUniform4fv(binding->location, 1, numbers);
            break;
        case UNIFORM_MAT3:
            glUniformMatrix3fv(binding->location, 1, GL_FALSE, numbers);
            break;
        case UNIFORM_PLANE:
            glUniform1i(binding->location, (GLint)binding->uniform->plane);
            break;
        case UNIFORM_IMAGE:
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, binding->texture);
            glUniform1i(binding->location, unit++);
        }
    }
}

/* Sets every uniform: another pass, or an earlier render, may have used the same program. */
static void use_pass(struct shading *shading, size_t pass) {
    const struct rect window = shading->options.window;
    shading->current = &shading->passes[pass];
    GLuint program = shading->current->program;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "list_texture"), UNIT_LIST);
    glUniform1i(glGetUniformLocation(program, "ripples_texture"), UNIT_RIPPLES);
    glUniform2f(glGetUniformLocation(program, "given_texel_size"),
                1.0F / (float)page_side(window.width), 1.0F / (float)page_side(window.height));
    glUniform1f(glGetUniformLocation(program, "given_page_columns"),
                (float)divide_up(window.width, PAGE_SIZE));
    glUniform1f(glGetUniformLocation(program, "given_water_alone"), shading->options.water_alone);
    set_uniforms(shading->current);
    for (GLuint side = 0; shading->current->computes && side < 2; side++)
        glBindImageTexture(side, shading->renderer->targets[side], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                           GL_RGBA8);
}

void shading_finish(struct shading *shading) {
    if (shading->strip_count && shading->renderer->programs->prefers_compute)
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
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

/* A GPU stalls at every read, so a strip that goes on from the last becomes part of it. */
static void add_strip(struct shading *shading, struct strip strip) {
    struct strip *last = &shading->strips[max_int(shading->strip_count - 1, 0)];
    if (shading->strip_count && last->area.x == strip.area.x &&
        last->at + (size_t)last->area.height * shading->renderer->list_width == strip.at)
        last->area.height += strip.area.height;
    else
        shading->strips[shading->strip_count++] = strip;
}

void shading_restart(struct shading *shading) {
    shading->current = NULL;
    shading->strip_count = 0;
}

static void shade_strip(const struct pass *pass, struct rect area) {
    glUniform1f(pass->strip_rows, (float)area.height);
    if (pass->computes) {
        glUniform2i(pass->strip_corner, area.x, area.y);
        glDispatchCompute(area.width / GROUP_COLUMNS, divide_up(area.height, GROUP_ROWS), 1);
    } else {
        glViewport(area.x, area.y, 2 * area.width, 2 * area.height);
        glScissor(area.x, area.y, area.width, area.height);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void shading_draw(struct shading *shading, size_t pass, struct list_rows rows, double time,
                  struct point camera, size_t at) {
    if (!rows.count)
        return;
    if (shading->current != &shading->passes[pass])
        use_pass(shading, pass);
    glUniform1f(shading->current->time, (float)time);
    glUniform2f(shading->current->camera, (float)camera.x, (float)camera.y);
    glUniform1f(shading->current->row_size, 1.0F / (float)page_side(rows.total));
    for (int row = 0; row < rows.count; row += TARGET_ROWS) {
        struct rect area = find_room(shading, min_int(rows.count - row, TARGET_ROWS));
        add_strip(shading, (struct strip){at + (size_t)row * shading->renderer->list_width, area});
        glUniform1f(shading->current->first_row, (float)(rows.first + row) + 0.5F);
        shade_strip(shading->current, area);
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

struct shaded shading_pixels(struct shading *shading) {
    struct shaded pixels = readback_pixels(&shading->renderer->readback);
    renderer_check(shading->scope);
    return pixels;
}

/* Strips fill at least half of each of the two targets. */
bool shading_holds(const struct shading *shading, int frames) {
    size_t rows = shading->options.room / (size_t)shading->renderer->list_width;
    size_t strips = (size_t)frames * shading->options.count + rows / TARGET_ROWS;
    return strips <= MOST_STRIPS &&
           shading->options.room <= (size_t)shading->renderer->target_width * TARGET_ROWS;
}
