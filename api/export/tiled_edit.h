/* Changes to one of Tiled's files, XML or JSON, that leave all its other bytes as they are. */
#pragma once

#include "api/files/json_view.h"
#include "api/files/node.h"
#include "render/frames/sequence.h"

struct edited_file {
    const struct file *file;
    const struct node *root;
    struct json_view json; /* absent in XML */
    VECTOR(struct edit {
        struct bytes old;
        const char *text;
    }) edits;
};

struct edited_file edit_begin(const struct file *file, const struct node *root);
void edit_insert(struct edited_file *edited, const uint8_t *at, const char *text);
/* Replaces an attribute that the node has. `value` is in the file's syntax. */
void edit_attribute(struct edited_file *edited, const struct node *node, const char *key,
                    const char *value);
/* Text in the file's syntax, with its quotes. */
const char *edit_quote(const struct edited_file *edited, const char *text);
struct pieces edit_finish(struct edited_file *edited);
