#include "api/files/bytes.h"
#include "api/files/decoders.h"

#include <png.h>

/* The most that deflate can shrink anything by. */
enum {
    BEST_DEFLATE_RATIO = 1032
};

struct reader {
    const struct decoding *job;
    struct bytes rest;
    png_structp png;
    png_infop info;
};

static void release(void *context) {
    struct reader *reader = context;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
}

/* libpng is written to be jumped out of here. */
static noreturn void on_error(png_structp png, png_const_charp cause) {
    const struct reader *reader = png_get_error_ptr(png);
    decoding_fail(reader->job, cause);
}

static void on_warning(png_structp png, png_const_charp warning) {
    (void)png;
    (void)warning;
}

static void on_read(png_structp png, png_bytep out, size_t size) {
    struct reader *reader = png_get_io_ptr(png);
    if (size > reader->rest.size)
        png_error(png, "it is cut off");
    memcpy(out, reader->rest.data, size);
    reader->rest = bytes_after(reader->rest, size);
}

static void read_header(struct reader *reader) {
    png_structp png = reader->png;
    png_set_read_fn(png, reader, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skips all but the pixels' own chunks, so that no text or profile is ever unpacked. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* The chunks' CRCs guard the same pixels, at a fraction of the cost. */
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_read_info(png, reader->info);
    double height = png_get_image_height(png, reader->info);
    decoding_check_size(reader->job, png_get_image_width(png, reader->info), height);
    if ((double)png_get_rowbytes(png, reader->info) * height >
        (double)reader->job->file->bytes.size * BEST_DEFLATE_RATIO)
        png_error(png, "it is cut off");
}

static const struct image *read_pixels(struct scope *scope, png_structp png, png_infop info) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    struct image *image = image_create(scope, (int)png_get_image_width(png, info),
                                       (int)png_get_image_height(png, info));
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(png, (png_bytep)image_at(image, 0, y), NULL);
    return image;
}

const struct image *png_decode(const struct decoding *job) {
    struct reader *reader = NEW(job->scratch, struct reader, 1);
    *reader = (struct reader){job, job->file->bytes};
    scope_defer(job->scratch, release, reader);
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning);
    reader->info = png_create_info_struct(reader->png);
    if (!reader->info)
        fail(job->scope, ERROR_INTERNAL, "libpng could not start.");
    read_header(reader);
    return read_pixels(job->scope, reader->png, reader->info);
}
