#include "render/gl/tray.h"

#include <GLES3/gl3.h>

enum {
    MOST_KEPT_PIXELS = 9 << 20
};

static void take_back(struct tray *tray) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, tray->buffer);
    if (tray->mapped)
        glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    tray->mapped = NULL;
}

static void resize(struct tray *tray, size_t count) {
    take_back(tray);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(count * sizeof(pixel)), NULL, GL_STREAM_READ);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    tray->capacity = count;
}

static void shrink(void *object) {
    struct tray *tray = object;
    if (tray->capacity > MOST_KEPT_PIXELS)
        resize(tray, 0);
}

void tray_reserve(struct scope *scope, struct tray *tray, size_t count) {
    if (!tray->buffer)
        glGenBuffers(1, &tray->buffer);
    if (count > tray->capacity)
        resize(tray, count);
    scope_defer(scope, shrink, tray);
}

void tray_fill(struct tray *tray, struct rect area, size_t at) {
    take_back(tray);
    glPixelStorei(GL_PACK_ROW_LENGTH, 2 * area.width);
    for (int side = 0; side < 2; side++, at += (size_t)area.width) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + side);
        glReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE,
                     (void *)(at * sizeof(pixel))); /* NOLINT(performance-no-int-to-ptr) */
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

const pixel *tray_pixels(struct tray *tray) {
    take_back(tray);
    tray->mapped = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0,
                                    (GLsizeiptr)(tray->capacity * sizeof(pixel)), GL_MAP_READ_BIT);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return tray->mapped;
}
