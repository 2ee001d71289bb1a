/* Flattening the cels of a frame. */
#include "api/aseprite/document.h"
#include "api/files/bytes.h"
#include "api/files/decoders.h"
#include "render/base/limits.h"

struct drawing {
    struct ase_document *document;
    const struct image *canvas;
    const pixel *palette;
    const struct ase_layer *layer;
    int opacity;
};

static void count_pixels(struct ase_document *document, double pixels) {
    struct place place = {.file = document->file->path};
    limit_check(document->scope, LIMIT_PIXELS, pixels, place);
    limit_check(document->scope, LIMIT_ART, document->unpacked += pixels, place);
}

static const uint8_t *unpack(struct scope *scope, struct ase_document *document,
                             const struct ase_data *data, int depth) {
    count_pixels(document, (double)data->width * data->height);
    size_t size = (size_t)data->width * (size_t)data->height * (size_t)depth;
    uint8_t *unpacked = data->packed ? scope_reserve(scope, size, 1) : NULL;
    if (unpacked ? !bytes_unpack(PACKING_ZLIB, data->bytes, unpacked, size)
                 : data->bytes.size < size)
        ase_refuse(document, "its pixels are damaged");
    return unpacked ? unpacked : data->bytes.data;
}

static void paint(const struct drawing *drawing, int x, int y, const uint8_t *pixels,
                  size_t index) {
    const struct ase_document *document = drawing->document;
    const uint8_t *at = pixels + index * (size_t)document->depth;
    pixel color = 0, *under = image_at(drawing->canvas, x, y);
    if (document->depth == ASE_RGBA)
        color = rgba(at[0], at[1], at[2], at[3]);
    else if (document->depth == ASE_GREY)
        color = rgba(at[0], at[0], at[0], at[1]);
    else if (*at != document->clear_index || drawing->layer->background)
        color = drawing->palette[*at];
    if (alpha_of(color))
        *under = ase_blend(*under, color, drawing->layer->blend, drawing->opacity);
}

static void draw_picture(const struct drawing *drawing, const struct ase_cel *cel,
                         const uint8_t *pixels) {
    struct rect box = {cel->x, cel->y, cel->data.width, cel->data.height};
    struct rect seen = rect_intersect(box, image_rect(drawing->canvas));
    rect_each (x, y, seen)
        paint(drawing, x, y, pixels, rect_index(box, x, y));
}

static void draw_tilemap(const struct drawing *drawing, const struct ase_cel *cel,
                         const uint8_t *numbers) {
    struct ase_document *document = drawing->document;
    struct ase_tileset *set = table_get(&document->tilesets, drawing->layer->tileset);
    if (!set)
        ase_refuse(document, "a tileset is not inside the file");
    if (!set->pixels)
        set->pixels = unpack(document->scope, document, &set->data, document->depth);
    int width = set->data.width, height = set->tile_height;
    struct rect box = {cel->x, cel->y, floor_int((double)cel->data.width * width),
                       floor_int((double)cel->data.height * height)};
    struct rect seen = rect_intersect(box, image_rect(drawing->canvas));
    count_pixels(document, (double)rect_area(seen));
    rect_each (x, y, seen) {
        size_t cell = (size_t)((y - box.y) / height) * cel->data.width + (x - box.x) / width;
        uint32_t number = 0;
        memcpy(&number, numbers + cell * cel->tile_bytes, (size_t)cel->tile_bytes);
        int u = (x - box.x) % width, v = (y - box.y) % height;
        u = number & cel->flip_x ? width - 1 - u : u;
        v = number & cel->flip_y ? height - 1 - v : v;
        int column = number & cel->flip_xy ? v : u, row = number & cel->flip_xy ? u : v;
        size_t line = (size_t)(number & cel->id_mask) * height + row;
        if (column < width && row < height && line < (size_t)set->data.height)
            paint(drawing, x, y, set->pixels, line * width + column);
    }
}

const struct image *ase_draw(struct scope *scope, struct ase_document *document, size_t frame) {
    count_pixels(document, (double)document->width * document->height);
    struct drawing drawing = {document, image_create(scope, document->width, document->height),
                              document->frames.items[frame].palette};
    vector_each (cel, &document->frames.items[frame].cels) {
        drawing.layer = &document->layers.items[cel->layer];
        if (!drawing.layer->visible || !cel->data.width || !cel->data.height)
            continue;
        drawing.opacity = (cel->opacity * drawing.layer->opacity + 127) / 255;
        struct scope *scratch = scope_create_child(scope);
        if (cel->tile_bytes)
            draw_tilemap(&drawing, cel, unpack(scratch, document, &cel->data, cel->tile_bytes));
        else
            draw_picture(&drawing, cel, unpack(scratch, document, &cel->data, document->depth));
        scope_destroy(scratch);
    }
    return drawing.canvas;
}

const struct image *aseprite_decode(const struct decoding *job) {
    struct ase_document document = ase_read(job->scratch, job->file);
    decoding_check_size(job, document.width, document.height);
    return ase_draw(job->scope, &document, 0);
}
