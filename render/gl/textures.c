#include "render/gl/textures.h"

#include "render/paint/bins.h"

#include <GLES3/gl3.h>

static void delete_texture(void *texture) {
    glDeleteTextures(1, texture);
}

static GLuint texture_create(struct scope *scope, GLenum target, int unit) {
    GLuint *texture = NEW(scope, GLuint, 1);
    glGenTextures(1, texture);
    scope_defer(scope, delete_texture, texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, *texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return *texture;
}

int page_side(int needed) {
    int side = 1;
    while (side < needed && side < PAGE_SIZE)
        side *= 2;
    return side;
}

/* Pages after the first rely on textures repeating, which is the default. */
void pages_create(struct scope *scope, int unit, int width, int height) {
    texture_create(scope, GL_TEXTURE_2D_ARRAY, unit);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, page_side(width), page_side(height),
                   divide_up(width, PAGE_SIZE) * divide_up(height, PAGE_SIZE));
}

void pages_upload(int unit, int width, struct rect place, const pixel *pixels, int stride) {
    struct rect pages =
        cells_touching((struct rect){0, 0, width, place.y + place.height}, PAGE_SIZE, place);
    glActiveTexture(GL_TEXTURE0 + unit);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, stride);
    rect_each (column, row, pages) {
        struct rect page = {column * PAGE_SIZE, row * PAGE_SIZE, PAGE_SIZE, PAGE_SIZE};
        struct rect part = rect_intersect(place, page);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, part.x - page.x, part.y - page.y,
                        row * divide_up(width, PAGE_SIZE) + column, part.width, part.height, 1,
                        GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels +
                            rect_index((struct rect){place.x, place.y, stride}, part.x, part.y));
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static int largest_side(void) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    return most;
}

void vectors_create(struct scope *scope, int unit, const float *numbers, int rows) {
    if (rows > largest_side())
        fail_at(scope, ERROR_TOO_LARGE, (struct place){.pointer = "/sprites"},
                "There are too many wakes for this renderer. Use fewer moving sprites, or a lower "
                "scale.");
    texture_create(scope, GL_TEXTURE_2D, unit);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, PAGE_SIZE, rows, 0, GL_RGBA, GL_FLOAT, numbers);
}

unsigned image_upload(struct scope *scope, const struct image *image, const char *name) {
    if (max_int(image->width, image->height) > largest_side())
        fail(scope, ERROR_TOO_LARGE, "The image for %s is over %d pixels a side. Make it smaller.",
             name, largest_side());
    GLuint texture = texture_create(scope, GL_TEXTURE_2D, UNIT_IMAGES);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->pixels);
    return texture;
}
