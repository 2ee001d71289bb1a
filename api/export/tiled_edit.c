#include "api/export/tiled_edit.h"

#include "api/files/bytes.h"
#include "api/files/json.h"

#include <stdlib.h>
#include <unistr.h>

#define SPACE " \t\r\n"

struct edited_file edit_begin(const struct file *file, const struct node *root) {
    if (memchr(file->bytes.data, 0, file->bytes.size))
        fail_at(root->scope, ERROR_BAD_MAP, (struct place){.file = file->path},
                "\"%s\" is in UTF-16, which an export for Tiled does not write. Save it again "
                "from Tiled.",
                file->path);
    return (struct edited_file){file, root, view_peek(root->scope, file)};
}

void edit_insert(struct edited_file *edited, const uint8_t *at, const char *text) {
    vector_push(edited->root->scope, &edited->edits, {{at, 0}, text});
}

static const uint8_t *past(const uint8_t *at, const char *characters) {
    while (strchr(characters, *at))
        at++;
    return at;
}

/* With its quotes. The tag is well formed, and has the attribute. */
static struct bytes xml_attribute(const struct node *node, const char *key) {
    const uint8_t *at = node->source.data;
    for (const char *const *name = node->attributes;; name += 2) {
        const uint8_t *start = past((const uint8_t *)rawmemchr(at, '=') + 1, SPACE);
        at = (const uint8_t *)rawmemchr(start + 1, *start) + 1;
        if (strcmp(*name, key) == 0)
            return (struct bytes){start, (size_t)(at - start)};
    }
}

void edit_attribute(struct edited_file *edited, const struct node *node, const char *key,
                    const char *value) {
    struct json_view object = {edited->json.text, node->source.data};
    struct bytes old = edited->json.at
                           ? view_source(view_key(object, node_is(node, "image") ? "image" : key))
                           : xml_attribute(node, key);
    vector_push(node->scope, &edited->edits, {old, value});
}

const char *edit_quote(const struct edited_file *edited, const char *text) {
    struct scope *scope = edited->root->scope;
    const json_t *string = json_name(scope, text, ERROR_BAD_MAP);
    if (edited->json.at)
        return json_text(scope, string, JSON_ENCODE_ANY);
    /* A number means the same in whatever encoding the file declares. */
    struct text quoted = {.scope = scope};
    ucs4_t character = 0;
    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&character, at));) {
        if (character < ' ')
            fail(scope, ERROR_BAD_MAP,
                 "XML cannot hold the control character in the name \"%s\". Rename that file.",
                 text);
        bool plain = character < 127 && !strchr("<>&\"", (int)character);
        text_add(&quoted, plain ? "%c" : "&#%d;", (int)character);
    }
    return scope_format(scope, "\"%s\"", text_string(&quoted));
}

static int compare_edits(const void *left, const void *right) {
    const struct edit *a = left, *b = right;
    return (a->old.data > b->old.data) - (a->old.data < b->old.data);
}

struct pieces edit_finish(struct edited_file *edited) {
    struct scope *scope = edited->root->scope;
    if (edited->edits.count)
        qsort(edited->edits.items, edited->edits.count, sizeof(struct edit), compare_edits);
    struct pieces pieces = {0};
    struct bytes rest = edited->file->bytes;
    vector_each (edit, &edited->edits) {
        size_t kept = (size_t)(edit->old.data - rest.data);
        vector_push(scope, &pieces, {rest.data, kept});
        vector_push(scope, &pieces, bytes_of(edit->text));
        rest = bytes_after(rest, kept + edit->old.size);
    }
    vector_push(scope, &pieces, rest);
    return pieces;
}
