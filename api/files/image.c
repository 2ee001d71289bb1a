#include "api/files/image.h"

#include "api/files/bytes.h"
#include "api/files/png.h"

static const struct image_format {
    const char *name;
    size_t offset;
    const char *signature;
    const struct image *(*decode)(struct scope *, const struct file *); /* NULL: not read */
} formats[] = {
    {"PNG", 0, "\x89PNG", png_decode},
    {"JPEG", 0, "\xff\xd8\xff", NULL},
    {"GIF", 0, "GIF8", NULL},
    {"WebP", 8, "WEBPVP8", NULL},
};

static const struct image_format *format_of(struct bytes bytes) {
    for (const struct image_format *format = formats; format < formats + COUNT(formats); format++)
        if (bytes.size > format->offset &&
            bytes_start_with(bytes_after(bytes, format->offset), format->signature))
            return format;
    return NULL;
}

bool is_image(struct bytes bytes) {
    return format_of(bytes) != NULL;
}

const struct image *image_decode(struct scope *scope, const struct file *file) {
    const struct image_format *format = format_of(file->bytes);
    struct place place = {.file = file->path};
    if (!format)
        fail_at(scope, ERROR_BAD_IMAGE, place, "\"%s\" is %s. Save the picture as a PNG.",
                file->path, file->bytes.size ? "not an image that tarn knows" : "empty");
    if (!format->decode)
        fail_at(scope, ERROR_BAD_IMAGE, place,
                "\"%s\" is a %s image, which tarn does not read. Save it as a PNG.", file->path,
                format->name);
    return format->decode(scope, file);
}
