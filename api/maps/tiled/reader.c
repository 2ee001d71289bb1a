#include "api/maps/tiled/reader.h"

#include "api/files/bytes.h"
#include "api/files/xml.h"
#include "api/maps/tiled/from_json.h"
#include "render/base/limits.h"

#include <string.h>

void tiled_count_tiles(struct tiled_reader *reader, double count, const struct node *node) {
    reader->tile_count += count;
    limit_check(reader->scope, LIMIT_TILES, reader->tile_count, node->place);
}

static const struct node *read_tree(struct scope *scope, const struct file *file, double *memory) {
    if (!is_meant_as_xml(scope, file) && !bytes_start_with(file->bytes, "<"))
        return tree_from_json(scope, file, memory);
    limit_check(scope, LIMIT_TREE, *memory += xml_cost(file->bytes),
                (struct place){.file = file->path});
    return xml_read(scope, file);
}

const struct node *tiled_parse(struct tiled_reader *reader, const struct file *file,
                               const char *name) {
    const struct node *root = read_tree(reader->scope, file, &reader->tree_memory);
    if (!node_is(root, name))
        fail_at(root->scope, ERROR_BAD_MAP, root->place,
                "\"%s\" holds a <%s> where a <%s> is needed. Name the %s's file instead.",
                root->place.file, root->name, name, name);
    return root;
}

const struct node *tiled_open(struct tiled_reader *reader, const struct node *node, const char *key,
                              const char *root_name) {
    return tiled_parse(reader, bundle_open(reader->bundle, node_require(node, key), node->place),
                       root_name);
}

int tiled_length(const struct node *node, const char *key, int fallback, int low) {
    return (int)node_integer(node, key, fallback, low, LONGEST_LENGTH);
}

bool tiled_flag(const struct node *node, const char *key, bool fallback) {
    const char *text = node_string(node, key, "");
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return *text == 't';
    return node_integer(node, key, fallback, 0, 1);
}

pixel tiled_color(const struct node *node, const char *key, pixel fallback) {
    const char *text = node_string(node, key, "");
    if (!*text)
        return fallback;
    text += *text == '#';
    pixel color = 0;
    if (!color_parse(scope_format(node->scope, "#%.9s", text), &color))
        node_refuse(node, key, "a colour, #RRGGBB or #AARRGGBB");
    return strlen(text) == 8 ? color >> 8 | color << 24 : color; /* Tiled puts alpha first */
}

uint32_t tiled_gid(const struct node *node) {
    return (uint32_t)node_integer(node, "gid", 0, INT32_MIN, UINT32_MAX);
}
