#include "api/files/bytes.h"
#include "api/files/json.h"
#include "api/output/formats.h"
#include "render/base/limits.h"
#include "render/base/parallel.h"

struct sheet {
    struct scope *scope;
    const struct sequence *sequence;
    struct image *image; /* not zoomed yet */
    struct frame_batch batch;
};

/* As many as make the sheet about square. */
static int column_count(const struct sequence *sequence) {
    double columns = sqrt((double)sequence->frame_count * sequence->height / sequence->width);
    int rows =
        divide_up(sequence->frame_count, clamp_int(ceil_int(columns), 1, sequence->frame_count));
    return divide_up(sequence->frame_count, rows);
}

static struct rect cell_of(const struct sequence *sequence, int frame) {
    int columns = column_count(sequence);
    return (struct rect){frame % columns * sequence->width, frame / columns * sequence->height,
                         sequence->width, sequence->height};
}

static struct point size_of(const struct sequence *sequence) {
    int columns = column_count(sequence), rows = divide_up(sequence->frame_count, columns);
    return (struct point){(double)columns * sequence->width, (double)rows * sequence->height};
}

static void check(struct scope *scope, const struct sequence *sequence) {
    struct point size = size_of(sequence);
    limit_check_size(scope, size.x * sequence->zoom, size.y * sequence->zoom,
                     (struct place){.pointer = "/output/frames"});
}

static void *begin(struct scope *scope, const struct sequence *sequence) {
    struct sheet *sheet = NEW(scope, struct sheet, 1);
    struct point size = size_of(sequence);
    *sheet = (struct sheet){scope, sequence, image_create(scope, (int)size.x, (int)size.y)};
    return sheet;
}

static void place_frame(void *context, int index) {
    const struct sheet *sheet = context;
    struct rect cell = cell_of(sheet->sequence, sheet->batch.first + index);
    for (int y = 0; y < cell.height; y++)
        sequence_row(sheet->sequence, sheet->batch.frames[index], cell_of(sheet->sequence, 0), y,
                     image_at(sheet->image, cell.x, cell.y + y));
}

static size_t add(void *state, struct frame_batch batch) {
    struct sheet *sheet = state;
    sheet->batch = batch;
    parallel_for(batch.count, place_frame, sheet);
    return 0;
}

static size_t expand(void *state, const struct palette *palette) {
    const struct sheet *sheet = state;
    palette_expand(palette, sheet->image->pixels, rect_area(image_rect(sheet->image)));
    return 0;
}

static json_t *describe_frame(struct scope *scope, const struct sequence *sequence, int frame) {
    struct rect cell = cell_of(sequence, frame);
    int zoom = sequence->zoom, width = cell.width * zoom, height = cell.height * zoom;
    return json_pack("{ss s{sisisisi} sb sb s{sisisisi} s{sisi} si}", "filename",
                     scope_format(scope, "%s %d", sequence->name, frame), "frame", "x",
                     cell.x * zoom, "y", cell.y * zoom, "w", width, "h", height, "rotated", false,
                     "trimmed", false, "spriteSourceSize", "x", 0, "y", 0, "w", width, "h", height,
                     "sourceSize", "w", width, "h", height, "duration",
                     sequence_delay(sequence, frame, 1000));
}

static struct bytes describe(const struct sheet *sheet, const char *image_name) {
    const struct sequence *sequence = sheet->sequence;
    json_t *frames = json_array();
    for (int i = 0; i < sequence->frame_count; i++)
        json_array_append_new(frames, describe_frame(sheet->scope, sequence, i));
    json_t *tag = json_pack("{ss si si ss}", "name", sequence->name, "from", 0, "to",
                            sequence->frame_count - 1, "direction", "forward");
    json_t *meta =
        json_pack("{ss ss ss s{sisi} ss s[o]}", "app", "tarn", "image", image_name, "format",
                  "RGBA8888", "size", "w", sheet->image->width * sequence->zoom, "h",
                  sheet->image->height * sequence->zoom, "scale", "1", "frameTags", tag);
    json_t *root = json_owned(sheet->scope, json_pack("{so so}", "frames", frames, "meta", meta));
    return bytes_of(json_write(sheet->scope, root));
}

static struct pieces finish(void *state) {
    const struct sheet *sheet = state;
    const char *image_name = scope_format(sheet->scope, "%s.png", sheet->sequence->name);
    struct bytes json = describe(sheet, image_name);
    struct zip_entry entries[] = {
        {image_name, png_write(sheet->scope, sheet->image, sheet->sequence)},
        {scope_format(sheet->scope, "%s.json", sheet->sequence->name), {&json, 1}},
    };
    struct pieces zip = zip_write(sheet->scope, entries, COUNT(entries));
    scope_forget(sheet->image->pixels, rect_area(image_rect(sheet->image)) * sizeof(pixel));
    return zip;
}

const struct encoder sheet_encoder = {
    "application/zip", INDEXING_IF_LOSSLESS, begin, add, finish, check, .expand = expand};
