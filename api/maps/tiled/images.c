/* The pictures that a map names or embeds, and those that are made from them. */
#include "api/maps/tiled/images.h"

#include "api/files/bytes.h"
#include "api/files/image.h"
#include "api/files/json.h"
#include "api/maps/tiled/marks.h"
#include "render/base/limits.h"

static void count_pixels(struct tiled_reader *reader, int width, int height,
                         const struct node *node) {
    reader->made_pixels += (double)width * height;
    limit_check(reader->scope, LIMIT_PIXELS, reader->made_pixels, node->place);
}

/* NULL if the picture is embedded. */
static const char *path_of(const struct node *image) {
    const char *source = node_string(image, "source", "");
    return *source && !bytes_start_with(bytes_of(source), "data:") ? source : NULL;
}

const struct node *image_of(const struct node *parent) {
    const struct node *image = node_child(parent, "image");
    return *node_string(image, "source", "") || node_child(image, "data") ? image : NULL;
}

void image_mark(struct tiled_reader *reader, struct marks *marks, const struct node *image) {
    if (path_of(image))
        marks_add(reader, marks, MARK_TILESET, path_stem(reader->scope, path_of(image)));
}

static const struct image *embedded_image(struct tiled_reader *reader, const struct node *node) {
    const char *name = scope_format(reader->scope, "%p", (const void *)node);
    const struct image *image = index_get(reader->made_images, name);
    if (image)
        return image;
    const struct node *data = node_child(node, "data");
    struct file file = {node->place.file};
    if (!data)
        file.bytes = data_url_read(reader->scope, node_require(node, "source"), node->place);
    else if (!base64_read(reader->scope, bytes_of(data->text), &file.bytes))
        file.bytes.size = 0;
    if (!is_image(file.bytes))
        fail_at(
            reader->scope, ERROR_BAD_IMAGE, node->place,
            "The image that is embedded here is damaged, or in a format that tarn does not read. "
            "Save it as a PNG file and name that instead.");
    image = image_decode(reader->scope, &file);
    count_pixels(reader, image->width, image->height, node);
    index_set(reader->made_images, name, (void *)image);
    return image;
}

const struct image *image_read(struct tiled_reader *reader, const struct node *image) {
    const struct image *plain = path_of(image)
                                    ? bundle_image(reader->bundle, path_of(image), image->place)
                                    : embedded_image(reader, image);
    pixel key = tiled_color(image, "trans", 0);
    if (!key)
        return plain;
    const char *name = scope_format(reader->scope, "%p %x", (const void *)plain, key);
    struct image *keyed = index_get(reader->made_images, name);
    if (keyed)
        return keyed;
    count_pixels(reader, plain->width, plain->height, image);
    keyed = image_create(reader->scope, plain->width, plain->height);
    for (size_t i = 0; i < rect_area(image_rect(plain)); i++)
        keyed->pixels[i] = plain->pixels[i] == key ? 0 : plain->pixels[i];
    index_set(reader->made_images, name, keyed);
    return keyed;
}

struct cel cel_fit(struct tiled_reader *reader, struct cel cel, const struct tile *tile,
                   bool keeps_aspect, const struct node *user) {
    struct rect source = cel.source;
    if (rect_is_empty(source) || (source.width == tile->width && source.height == tile->height))
        return cel;
    struct point scale = {(double)tile->width / source.width, (double)tile->height / source.height};
    if (keeps_aspect)
        scale.x = scale.y = fmin(scale.x, scale.y);
    struct rect area = transform_bounds(scaling(scale.x, scale.y),
                                        (struct rect){0, 0, source.width, source.height});
    count_pixels(reader, area.width, area.height, user);
    struct image *image = image_create(reader->scope, area.width, area.height);
    rect_each (x, y, area)
        *image_at(image, x, y) =
            cel_pixel(&cel, ceil_int((x + 0.5) * source.width / area.width) - 1,
                      ceil_int((y + 0.5) * source.height / area.height) - 1);
    return (struct cel){image, area, (tile->width - area.width) / 2,
                        (tile->height - area.height) / 2};
}
