#include "render/gl/planes.h"

#include "render/paint/bins.h"
#include "render/scene/effect.h"

#include <GLES3/gl3.h>

const struct plane_row plane_table[PLANE_COUNT] = {
    [PLANE_SITES] = {"site_plane", 0},
    [PLANE_ART] = {"art_plane", 0},
    [PLANE_REFLECTIONS] = {"reflection_plane", FIELD_REFLECTIONS},
    [PLANE_RIPPLES] = {"ripple_plane", FIELD_RIPPLES},
    [PLANE_SCENERY] = {"scenery_plane", FIELD_SCENERY},
    [PLANE_FLOW] = {"flow_plane", FIELD_FLOW},
    [PLANE_POOLS_ACROSS] = {"pool_across_plane", FIELD_POOLS},
    [PLANE_POOLS_DOWN] = {"pool_down_plane", FIELD_POOLS},
};

static void delete_texture(void *texture) {
    glDeleteTextures(1, texture);
}

void texture_create(struct scope *scope, unsigned target, int unit) {
    GLuint *texture = NEW(scope, GLuint, 1);
    glGenTextures(1, texture);
    scope_defer(scope, delete_texture, texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, *texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

int page_side(int needed) {
    int side = 1;
    while (side < needed && side < PAGE_SIZE)
        side *= 2;
    return side;
}

/* Pages after the first rely on textures repeating, which is the default. */
void plane_create(struct scope *scope, enum plane plane, int width, int height) {
    texture_create(scope, GL_TEXTURE_2D_ARRAY, plane);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, page_side(width), page_side(height),
                   divide_up(width, PAGE_SIZE) * divide_up(height, PAGE_SIZE));
}

void plane_upload(enum plane plane, const struct image *image, struct rect area) {
    struct rect pages = cells_touching(image_rect(image), PAGE_SIZE, area);
    glActiveTexture(GL_TEXTURE0 + plane);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, image->width);
    rect_each (column, row, pages) {
        struct rect page = {column * PAGE_SIZE, row * PAGE_SIZE, PAGE_SIZE, PAGE_SIZE};
        struct rect part = rect_intersect(area, page);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, part.x - page.x, part.y - page.y,
                        row * divide_up(image->width, PAGE_SIZE) + column, part.width, part.height,
                        1, GL_RGBA, GL_UNSIGNED_BYTE, image_at(image, part.x, part.y));
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}
