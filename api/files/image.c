#include "api/files/image.h"

#include "api/files/bytes.h"
#include "api/files/decoders.h"
#include "render/base/limits.h"

#include <strings.h>

static const struct image_format {
    const char *name;
    size_t offset;
    struct bytes signature;
    const struct image *(*decode)(const struct decoding *); /* NULL: not read */
} formats[] = {
    {"PNG", 0, BYTES("\x89PNG"), png_decode},
    {"JPEG", 0, BYTES("\xff\xd8\xff"), jpeg_decode},
    {"GIF", 0, BYTES("GIF8"), gif_decode},
    {"WebP", 8, BYTES("WEBPVP8"), webp_decode},
    {"Aseprite", 4, BYTES("\xe0\xa5"), aseprite_decode},
    {"TIFF", 0, BYTES("II*\0")},
    {"TIFF", 0, BYTES("MM\0*")},
    {"Photoshop", 0, BYTES("8BPS")},
    {"GIMP", 0, BYTES("gimp xcf")},
    {"DDS", 0, BYTES("DDS |")},
    {"KTX", 0, BYTES("\xabKTX")},
    {"QOI", 0, BYTES("qoif")},
    {"AVIF", 4, BYTES("ftypavi")},
    {"HEIC", 4, BYTES("ftyphei")},
    {"JPEG XL", 0, BYTES("\xff\x0a")},
    {"JPEG XL", 4, BYTES("JXL \r\n")},
    {"WebM", 0, BYTES("\x1a\x45\xdf\xa3")},
    {"BMP", 0, BYTES("BM")},
};

/* These have no signature to speak of, so only a name tells them. */
static const char *const unsigned_formats[] = {"TGA", "SVG", "PCX", "ICO", "PPM", "XPM"};

static const struct image_format *format_of(struct bytes bytes) {
    for (const struct image_format *format = formats; format < formats + COUNT(formats); format++)
        if (bytes_hold_at(bytes, format->offset, format->signature))
            return format;
    return NULL;
}

bool is_image(struct bytes bytes) {
    return format_of(bytes) != NULL;
}

const char *image_format_name(struct bytes bytes) {
    const struct image_format *format = format_of(bytes);
    return format ? format->name : NULL;
}

void image_check_format(struct scope *scope, const struct file *file) {
    const struct image_format *format = format_of(file->bytes);
    const char *name = format && !format->decode ? format->name : NULL;
    const char *dot = strrchr(file->path, '.');
    for (size_t i = 0; !format && dot && i < COUNT(unsigned_formats); i++)
        if (strcasecmp(dot + 1, unsigned_formats[i]) == 0)
            name = unsigned_formats[i];
    if (name)
        fail_at(scope, ERROR_BAD_IMAGE, (struct place){.file = file->path},
                "\"%s\" is in the %s format, which tarn does not read. Save it as a PNG.",
                file->path, name);
}

void decoding_check_size(const struct decoding *job, double width, double height) {
    struct place place = {.file = job->file->path};
    limit_check_size(job->scope, width, height, place);
    limit_check(job->scope, LIMIT_ART, job->art + width * height, place);
}

noreturn void decoding_fail(const struct decoding *job, const char *cause) {
    fail_at(job->scope, ERROR_BAD_IMAGE, (struct place){.file = job->file->path},
            "\"%s\" is a damaged %s (%s). Export or send it again.", job->file->path, job->format,
            cause);
}

const struct image *image_decode_after(struct scope *scope, const struct file *file, double art) {
    image_check_format(scope, file);
    const struct image_format *format = format_of(file->bytes);
    if (!format)
        fail_at(scope, ERROR_BAD_IMAGE, (struct place){.file = file->path},
                "\"%s\" is %s. Save the picture as a PNG, JPEG, WebP or GIF.", file->path,
                file->bytes.size ? "not an image that tarn knows" : "empty");
    struct decoding job = {scope, scope_create_child(scope), file, format->name, art};
    const struct image *image = format->decode(&job);
    scope_destroy(job.scratch);
    return image;
}

const struct image *image_decode(struct scope *scope, const struct file *file) {
    return image_decode_after(scope, file, 0);
}
