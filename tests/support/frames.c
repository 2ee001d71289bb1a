#include "tests/support/frames.h"

#include "tests/support/png_file.h"

#include <png.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static VECTOR(struct file) files;
static struct request next_request;

struct engine *test_engine(void) {
    static struct engine *engine;
    struct engine_options options = {.device = getenv("TEST_ON_GPU") ? DEVICE_GPU : DEVICE_CPU};
    if (!engine)
        engine = engine_create(test_scope(), &options);
    return engine;
}

const struct catalog *test_catalog(void) {
    static const struct catalog *catalog;
    if (!catalog)
        catalog = catalog_create(test_scope());
    return catalog;
}

const char *test_style_after(const char *name) {
    json_t *styles = test_catalog()->styles;
    return json_object_iter_key(
        name ? json_object_iter_next(styles, json_object_iter_at(styles, name))
             : json_object_iter(styles));
}

__attribute__((format(printf, 1, 0))) static struct bytes quoted_text(const char *format,
                                                                      va_list arguments) {
    char *text = NULL;
    int size = vasprintf(&text, format, arguments);
    ck_assert_int_ge(size, 0);
    scope_defer(test_scope(), free, text);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return (struct bytes){(const uint8_t *)text, (size_t)size};
}

/* The text that the calling function's format and further arguments make. */
#define FORMATTED(format)                                                                          \
    ({                                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        struct bytes text = quoted_text(format, arguments);                                        \
        va_end(arguments);                                                                         \
        text;                                                                                      \
    })

void test_add_file(const char *name, struct bytes content) {
    vector_each (file, &files)
        if (strcmp(file->path, name) == 0) {
            file->bytes = content;
            return;
        }
    vector_push(test_scope(), &files, {name, content});
}

void test_add_image(const char *name, const struct image *image) {
    test_add_file(name,
                  test_png_file((struct png_recipe){image->width, image->height,
                                                    PNG_COLOR_TYPE_RGBA, 8, false, image->pixels}));
}

void test_add_text(const char *name, const char *format, ...) {
    test_add_file(name, FORMATTED(format));
}

void test_override(const char *path, const char *value) {
    vector_push(test_scope(), &next_request.overrides, {path, value});
}

void test_override_effect(const struct effect *effect, const char *key, const char *value) {
    const char *holder = catalog_is_scene_wide(test_catalog(), effect) ? "" : "water.";
    test_override(
        scope_format(test_scope(), "%s%s%s%s", holder, effect->name, *key ? "." : "", key), value);
}

void test_only_effects(const char *names) {
    const char *words = scope_format(test_scope(), " %s ", names);
    vector_each (effect, &test_catalog()->compiled)
        if (!strstr(words, scope_format(test_scope(), " %s ", effect->name)))
            test_override_effect(effect, "", "false");
}

static struct request read_request(struct scope *scope, struct bytes scene) {
    struct request request = next_request;
    next_request = (struct request){0};
    request.scene = scope_copy(scope, &(struct file){"scene.json", scene}, sizeof(struct file));
    request.files = bundle_create(scope);
    vector_each (file, &files)
        bundle_add(request.files, file->path, file->bytes);
    return request;
}

struct request test_request(const char *scene, ...) {
    return read_request(test_scope(), FORMATTED(scene));
}

static struct bytes joined(const struct bytes *pieces, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += pieces[i].size;
    uint8_t *data = scope_reserve(test_scope(), size, 1), *end = data;
    for (size_t i = 0; i < count; i++)
        end = pieces[i].size ? mempcpy(end, pieces[i].data, pieces[i].size) : end;
    return (struct bytes){data, size};
}

struct job {
    struct engine *engine;
    struct bytes scene, file;
};

static void run_job(struct scope *scope, void *context) {
    struct job *job = context;
    struct request request = read_request(scope, job->scene);
    struct result result = engine_render(scope, job->engine, &request);
    job->file = joined(result.pieces.items, result.pieces.count);
}

/* Empty if it fails. Each render has a scope of its own, as in the service. */
static struct bytes try_render(struct bytes scene, struct error *error) {
    struct job job = {.engine = test_engine(), .scene = scene};
    struct scope *scope = scope_create();
    scope_try(scope, run_job, &job, error);
    scope_destroy(scope);
    return job.file;
}

static struct bytes render(struct bytes scene) {
    struct error error = {0};
    struct bytes file = try_render(scene, &error);
    ck_assert_msg(file.size, "%s at \"%s\": %s in %.1500s", error_name(error.code), error.pointer,
                  error.detail, (const char *)scene.data);
    return file;
}

struct frames test_render(const char *scene, ...) {
    return test_decode(render(FORMATTED(scene)));
}

const struct image *test_render_still(const char *scene, ...) {
    test_override("output.format", "png");
    return test_decode(render(FORMATTED(scene))).images;
}

struct bytes test_render_file(const char *scene, ...) {
    return render(FORMATTED(scene));
}

struct error test_render_error(const char *scene, ...) {
    struct error error = {0};
    struct bytes json = FORMATTED(scene), file = try_render(json, &error);
    ck_assert_msg(!file.size, "this did not fail: %.1500s", (const char *)json.data);
    return error;
}

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12,
    HEADER_SIZE = 13,
    DISPOSE_BACKGROUND = 1,
    DISPOSE_PREVIOUS = 2,
};

/* libpng knows no APNG, so each frame is made into a PNG of its own. */
struct decoder {
    struct frames frames;
    struct image *canvas;
    const uint8_t *header;
    VECTOR(struct bytes) shared; /* the chunks between the header and the first frame */
    VECTOR(struct bytes) data;   /* of the frame being read */
    struct rect area;
    int dispose;
    bool blend;
};

static void write_chunk(FILE *stream, const char *type, const uint8_t *data, size_t size) {
    uint8_t length[4], sum[4];
    png_save_uint_32(length, size);
    png_save_uint_32(sum, crc32(crc32(0, (const uint8_t *)type, 4), data, size));
    fwrite(length, 1, 4, stream);
    fwrite(type, 1, 4, stream);
    fwrite(data, 1, size, stream);
    fwrite(sum, 1, 4, stream);
}

static struct image *read_patch(struct scope *scope, const struct decoder *decoder) {
    char *file = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&file, &size);
    uint8_t header[HEADER_SIZE];
    memcpy(header, decoder->header, sizeof header);
    png_save_int_32(header, decoder->area.width);
    png_save_int_32(header + 4, decoder->area.height);
    fwrite(decoder->frames.file.data, 1, SIGNATURE_SIZE, stream);
    write_chunk(stream, "IHDR", header, sizeof header);
    vector_each (chunk, &decoder->shared)
        fwrite(chunk->data, 1, chunk->size, stream);
    vector_each (part, &decoder->data)
        write_chunk(stream, "IDAT", part->data, part->size);
    write_chunk(stream, "IEND", header, 0);
    fclose(stream);
    scope_defer(scope, free, file);

    struct image *patch = image_create(scope, decoder->area.width, decoder->area.height);
    png_image png = {.version = PNG_IMAGE_VERSION};
    bool begun = png_image_begin_read_from_memory(&png, file, size);
    png.format = PNG_FORMAT_RGBA;
    bool read = begun && png_image_finish_read(&png, NULL, patch->pixels, 0, NULL);
    ck_assert_msg(read && !png.warning_or_error, "frame %d: %s", decoder->frames.count,
                  png.message);
    return patch;
}

static pixel laid_over(pixel top, pixel bottom) {
    if (alpha_of(top) == 0 || alpha_of(top) == 255)
        return alpha_of(top) ? top : bottom;
    double upper = alpha_of(top), lower = alpha_of(bottom) * (1 - upper / 255);
    pixel result = with_alpha(0, (int)lround(upper + lower));
    for (int i = 0; i < 3; i++) {
        double sum = channel_of(top, i) * upper + channel_of(bottom, i) * lower;
        result |= (pixel)lround(sum / (upper + lower)) << 8 * i;
    }
    return result;
}

static void finish_frame(struct decoder *decoder) {
    struct scope *scratch = scope_create_child(test_scope());
    struct rect area = decoder->area, whole = image_rect(decoder->canvas);
    ck_assert_uint_eq(rect_area(rect_intersect(area, whole)), rect_area(area));
    const struct image *patch = read_patch(scratch, decoder);
    struct image *frame = test_crop(decoder->canvas, whole);
    rect_each (x, y, area) {
        pixel *shown = image_at(frame, x, y), top = *image_at(patch, x - area.x, y - area.y);
        *shown = decoder->blend ? laid_over(top, *shown) : top;
        if (decoder->dispose != DISPOSE_PREVIOUS)
            *image_at(decoder->canvas, x, y) = decoder->dispose == DISPOSE_BACKGROUND ? 0 : *shown;
    }
    decoder->frames.images[decoder->frames.count++] = *frame;
    decoder->data.count = 0;
    scope_destroy(scratch);
}

static void begin_frame(struct decoder *decoder, const uint8_t *control) {
    decoder->area = (struct rect){png_get_int_32(control + 12), png_get_int_32(control + 16),
                                  png_get_int_32(control + 4), png_get_int_32(control + 8)};
    double per_second = png_get_uint_16(control + 22);
    decoder->frames.seconds += png_get_uint_16(control + 20) / (per_second ? per_second : 100);
    decoder->dispose = control[24];
    decoder->blend = control[25];
}

struct frames test_decode(struct bytes file) {
    ck_assert_msg(file.size > SIGNATURE_SIZE + CHUNK_OVERHEAD + HEADER_SIZE &&
                      !png_sig_cmp(file.data, 0, SIGNATURE_SIZE),
                  "this is no PNG");
    struct scope *scope = test_scope();
    const uint8_t *header = file.data + SIGNATURE_SIZE + 8, *end = file.data + file.size;
    struct decoder decoder = {
        .frames = {.images = NEW(scope, struct image, 1), .file = file},
        .canvas = image_create(scope, png_get_int_32(header), png_get_int_32(header + 4)),
        .header = header,
    };
    decoder.area = image_rect(decoder.canvas);
    int promised = 1;
    for (const uint8_t *chunk = header + HEADER_SIZE + 4; chunk < end;) {
        size_t left = (size_t)(end - chunk);
        if (left < CHUNK_OVERHEAD || png_get_uint_32(chunk) > left - CHUNK_OVERHEAD)
            ck_abort_msg("the PNG is cut off");
        struct bytes data = {chunk + 8, png_get_uint_32(chunk)};
        const char *type = (const char *)chunk + 4;
        bool is_control = !strncmp(type, "fcTL", 4);
        if (decoder.data.count && (is_control || !strncmp(type, "IEND", 4))) {
            ck_assert_int_lt(decoder.frames.count, promised);
            finish_frame(&decoder);
        }
        if (is_control) {
            begin_frame(&decoder, data.data);
        } else if (!strncmp(type, "acTL", 4)) {
            promised = png_get_int_32(data.data);
            decoder.frames.images = NEW(scope, struct image, promised);
        } else if (!strncmp(type, "IDAT", 4)) {
            vector_push(scope, &decoder.data, data);
        } else if (!strncmp(type, "fdAT", 4)) {
            vector_push(scope, &decoder.data, {data.data + 4, data.size - 4});
        } else {
            vector_push(scope, &decoder.shared, {chunk, data.size + CHUNK_OVERHEAD});
        }
        chunk += data.size + CHUNK_OVERHEAD;
    }
    ck_assert_int_eq(decoder.frames.count, promised);
    return decoder.frames;
}

struct image *test_image(int width, int height, pixel color) {
    struct image *image = image_create(test_scope(), width, height);
    test_fill(image, image_rect(image), color);
    return image;
}

struct image *test_gradient(int width, int height) {
    struct image *image = image_create(test_scope(), width, height);
    rect_each (x, y, image_rect(image))
        *image_at(image, x, y) = rgba(x % 256, y % 256, 200, 255);
    return image;
}

void test_fill(const struct image *image, struct rect area, pixel color) {
    area = rect_intersect(area, image_rect(image));
    rect_each (x, y, area)
        *image_at(image, x, y) = color;
}

struct image *test_crop(const struct image *image, struct rect area) {
    ck_assert_uint_eq(rect_area(rect_intersect(area, image_rect(image))), rect_area(area));
    struct image *part = image_create(test_scope(), area.width, area.height);
    for (int y = 0; y < area.height; y++)
        memcpy(image_at(part, 0, y), image_at(image, area.x, area.y + y),
               (size_t)area.width * sizeof(pixel));
    return part;
}

struct rect test_bounds_of(const struct image *image, pixel color) {
    struct rect bounds = {0};
    rect_each (x, y, image_rect(image))
        if (*image_at(image, x, y) == color)
            bounds = rect_union(bounds, (struct rect){x, y, 1, 1});
    return bounds;
}

static bool look_the_same(pixel a, pixel b) {
    return a == b || !alpha_of(a | b);
}

struct difference test_difference(const struct image *a, const struct image *b) {
    ck_assert_msg(a->width == b->width && a->height == b->height, "%dx%d pixels, not %dx%d",
                  a->width, a->height, b->width, b->height);
    struct difference difference = {0};
    rect_each (x, y, image_rect(a)) {
        pixel one = *image_at(a, x, y), other = *image_at(b, x, y);
        if (look_the_same(one, other))
            continue;
        difference.count++;
        difference.bounds = rect_union(difference.bounds, (struct rect){x, y, 1, 1});
        for (int i = 0; i < 4; i++) {
            int gap = abs(channel_of(one, i) - channel_of(other, i));
            difference.most = max_int(difference.most, gap);
            difference.mean += gap;
        }
    }
    difference.mean /= (double)rect_area(image_rect(a));
    return difference;
}

bool test_same_bytes(struct bytes a, struct bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

void assert_same_image_at(const char *file, int line, const struct image *actual,
                          const struct image *expected) {
    struct difference difference = test_difference(actual, expected);
    rect_each (x, y, difference.bounds) {
        pixel got = *image_at(actual, x, y), wanted = *image_at(expected, x, y);
        if (!look_the_same(got, wanted))
            ck_abort_msg("%s:%d: %d pixels differ, by up to %d; (%d, %d) is #%08x, not #%08x", file,
                         line, difference.count, difference.most, x, y, __builtin_bswap32(got),
                         __builtin_bswap32(wanted));
    }
}
