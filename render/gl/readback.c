#include "render/gl/readback.h"

#include <GLES3/gl3.h>

enum {
    MOST_KEPT_PIXELS = 9 << 20
};

static void take_back(struct readback *readback) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
    if (readback->mapped)
        glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    readback->mapped = NULL;
}

static void resize(struct readback *readback, size_t count) {
    take_back(readback);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(count * sizeof(pixel)), NULL, GL_STREAM_READ);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    readback->capacity = count;
}

static void shrink(void *object) {
    struct readback *readback = object;
    if (readback->capacity > MOST_KEPT_PIXELS)
        resize(readback, 0);
}

void readback_reserve(struct scope *scope, struct readback *readback, size_t count) {
    if (!readback->buffer)
        glGenBuffers(1, &readback->buffer);
    if (count > readback->capacity)
        resize(readback, count);
    scope_defer(scope, shrink, readback);
}

void readback_fill(struct readback *readback, struct rect area, size_t at) {
    take_back(readback);
    at /= 2;
    for (int side = 0; side < 2; side++, at += readback->capacity / 2) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + side);
        glReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE,
                     (void *)(at * sizeof(pixel))); /* NOLINT(performance-no-int-to-ptr) */
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

struct shaded readback_pixels(struct readback *readback) {
    take_back(readback);
    readback->mapped = glMapBufferRange(
        GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)(readback->capacity * sizeof(pixel)), GL_MAP_READ_BIT);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    const pixel *left = readback->mapped;
    return (struct shaded){{left, left ? left + readback->capacity / 2 : NULL}};
}
