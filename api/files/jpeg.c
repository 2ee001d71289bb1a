#include "api/files/decoders.h"
#include "render/paint/blend.h"

#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

/* Each scan of a progressive file costs a pass over the picture. Encoders write about ten. */
enum {
    MOST_SCANS = 256
};

struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
};

static void release(void *jpeg) {
    jpeg_destroy_decompress(jpeg);
}

/* libjpeg is written to be jumped out of here. */
static noreturn void on_error(j_common_ptr jpeg) {
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    decoding_fail(jpeg->client_data, cause);
}

/* libjpeg only warns when pixels are lost, and makes up grey ones. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > MOST_SCANS)
        decoding_fail(jpeg->client_data, "it has too many scans");
}

/* Adobe's files, which are nearly all that hold inks, store them inverted. */
static void inks_to_colors(pixel *row, int count, bool inverted) {
    for (int x = 0; x < count; x++) {
        pixel light = inverted ? row[x] : ~row[x];
        int key = alpha_of(light);
        row[x] = with_alpha(blend_tint(light, rgba(key, key, key, 0)), 255);
    }
}

const struct image *jpeg_decode(const struct decoding *job) {
    struct jpeg_reader *reader = NEW(job->scratch, struct jpeg_reader, 1);
    j_decompress_ptr jpeg = &reader->jpeg;
    jpeg->err = jpeg_std_error(&reader->errors);
    jpeg->client_data = (void *)job;
    reader->errors.error_exit = on_error;
    reader->errors.emit_message = on_message;
    reader->progress.progress_monitor = on_progress;
    scope_defer(job->scratch, release, jpeg);
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, job->file->bytes.data, job->file->bytes.size);
    jpeg_read_header(jpeg, TRUE);
    decoding_check_size(job, jpeg->image_width, jpeg->image_height);

    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    struct image *image =
        image_create(job->scope, (int)jpeg->output_width, (int)jpeg->output_height);
    for (int y = 0; y < image->height; y++) {
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)image_at(image, 0, y)}, 1);
        if (has_inks)
            inks_to_colors(image_at(image, 0, y), image->width, jpeg->saw_Adobe_marker);
    }
    return image;
}
