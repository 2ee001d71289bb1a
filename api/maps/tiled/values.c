/* Values as Tiled writes them, and the files that they name. */
#include "api/maps/tiled/reader.h"

#include "api/files/xml.h"
#include "render/base/limits.h"

#include <stdlib.h>
#include <string.h>

void tiled_spend(struct tiled_reader *reader, double count, const struct node *node) {
    reader->spent += count;
    limit_check(reader->scope, LIMIT_TILES, reader->spent, node->place);
}

void tiled_expect_root(const struct node *root, const char *name) {
    if (!node_is(root, name))
        fail_at(root->scope, ERROR_BAD_MAP, root->place,
                "\"%s\" holds a <%s> where a <%s> is needed. Name the %s's file instead.",
                root->place.file, root->name, name, name);
}

const struct node *tiled_open(struct tiled_reader *reader, const struct node *node, const char *key,
                              const char *root_name) {
    const struct file *file = bundle_open(reader->bundle, node_require(node, key), node->place);
    if (!xml_root_name(reader->scope, file->bytes))
        fail_at(reader->scope, ERROR_BAD_MAP, node->place,
                "The %s \"%s\" is not XML. Save it from Tiled in the XML format.", root_name,
                file->path);
    const struct node *root = xml_read(reader->scope, file);
    tiled_expect_root(root, root_name);
    return root;
}

int tiled_length(const struct node *node, const char *key, int fallback, int low) {
    return (int)node_integer(node, key, fallback, low, LONGEST_LENGTH);
}

bool tiled_flag(const struct node *node, const char *key, bool fallback) {
    return node_integer(node, key, fallback, 0, 1);
}

pixel tiled_color(const struct node *node, const char *key, pixel fallback) {
    const char *text = node_string(node, key, "");
    if (!*text)
        return fallback;
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8))
        node_refuse(node, key, "a colour, #RRGGBB or #AARRGGBB");
    uint32_t value = (uint32_t)strtoul(text, NULL, 16);
    return rgba(channel_of(value, 2), channel_of(value, 1), channel_of(value, 0),
                digits == 8 ? channel_of(value, 3) : 255);
}

pixel tiled_tint(const struct appearance *appearance, double opacity) {
    const double *tint = appearance->tint;
    return rgba((int)lround(255 * tint[0]), (int)lround(255 * tint[1]), (int)lround(255 * tint[2]),
                (int)lround(255 * tint[3] * clamp(opacity, 0, 1)));
}

const struct image *tiled_image(struct tiled_reader *reader, const struct node *image) {
    const struct image *plain =
        bundle_image(reader->bundle, node_require(image, "source"), image->place);
    pixel key = tiled_color(image, "trans", 0);
    if (!key)
        return plain;
    const char *name = scope_format(reader->scope, "%p %x", (const void *)plain, key);
    struct image *keyed = index_get(reader->keyed_images, name);
    if (keyed)
        return keyed;
    size_t area = rect_area(image_rect(plain));
    reader->keyed_pixels += (double)area;
    limit_check(reader->scope, LIMIT_PIXELS, reader->keyed_pixels, image->place);
    keyed = image_create(reader->scope, plain->width, plain->height);
    for (size_t i = 0; i < area; i++)
        keyed->pixels[i] = plain->pixels[i] == key ? 0 : plain->pixels[i];
    index_set(reader->keyed_images, name, keyed);
    return keyed;
}
