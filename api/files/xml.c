/* expat is not written to be jumped over, so its callbacks stop it and leave failing for later. */
#include "api/files/xml.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"

#include <ctype.h>
#include <expat.h>

/* expat copies what it is fed, so it is fed in pieces. Each is twice the last, since some versions
 * scan an unfinished token again with every piece. */
enum {
    FIRST_PIECE = 4096,
    LARGEST_PIECE = 1 << 28,
    ROOT_WITHIN = 1 << 20,
    NODE_BYTES = 112,
    ATTRIBUTE_BYTES = 96 /* most of it expat's, if no two names are alike */
};

struct open_node {
    struct node *node, *last_child;
};

struct builder {
    struct scope *scope;
    XML_Parser parser;
    const char *path;
    bool root_only, declares_entities;
    const struct node *root;
    VECTOR(struct open_node) open;
    VECTOR(char) text;
    size_t node_count;
    int skipped_lines;
    const uint8_t *start; /* of what expat is fed */
};

static int current_line(const struct builder *builder) {
    return builder->skipped_lines + (int)XML_GetCurrentLineNumber(builder->parser);
}

static const char *append_string(char **end, const char *text) {
    char *start = *end;
    *end = stpcpy(start, text) + 1;
    return start;
}

/* One allocation holds the node, its list of attributes and all their texts. */
static struct node *create_node(struct builder *builder, const char *name,
                                const char **attributes) {
    size_t count = 0, text_size = strlen(name) + 1;
    for (; attributes[count]; count++)
        text_size += strlen(attributes[count]) + 1;
    size_t size = sizeof(struct node) + (count + 1) * sizeof(char *) + text_size;
    struct node *node = scope_alloc(builder->scope, 1, size);
    node->attributes = (const char **)(node + 1);
    char *end = (char *)(node->attributes + count + 1);
    for (size_t i = 0; i < count; i++)
        node->attributes[i] = append_string(&end, attributes[i]);
    node->scope = builder->scope;
    node->name = append_string(&end, name);
    node->text = "";
    node->place.file = builder->path;
    node->place.line = current_line(builder);
    node->source.data = builder->start + XML_GetCurrentByteIndex(builder->parser);
    return node;
}

static void on_start(void *context, const char *name, const char **attributes) {
    struct builder *builder = context;
    struct node *node = create_node(builder, name, attributes);
    if (builder->open.count) {
        struct open_node *parent = &builder->open.items[builder->open.count - 1];
        *(parent->last_child ? &parent->last_child->next : &parent->node->first_child) = node;
        parent->last_child = node;
    } else {
        builder->root = node;
    }
    vector_push(builder->scope, &builder->open, {node, NULL});
    builder->text.count = 0;
    builder->node_count++;
    if (builder->root_only || (int64_t)builder->open.count > limit_value(LIMIT_DEPTH) ||
        (int64_t)builder->node_count > limit_value(LIMIT_TILES)) {
        XML_SetEndElementHandler(builder->parser, NULL);
        XML_StopParser(builder->parser, XML_FALSE);
    }
}

static void on_text(void *context, const char *text, int length) {
    struct builder *builder = context;
    while (builder->text.count + (size_t)length >= builder->text.capacity)
        builder->text.items =
            scope_grow(builder->scope, builder->text.items, &builder->text.capacity, 1);
    *(char *)mempcpy(builder->text.items + builder->text.count, text, (size_t)length) = 0;
    builder->text.count += (size_t)length;
}

static void on_end(void *context, const char *name) {
    (void)name;
    struct builder *builder = context;
    struct node *node = builder->open.items[--builder->open.count].node;
    node->source.size = (size_t)(builder->start + XML_GetCurrentByteIndex(builder->parser) +
                                 XML_GetCurrentByteCount(builder->parser) - node->source.data);
    if (!node->first_child && builder->text.count)
        node->text = scope_copy(builder->scope, builder->text.items, builder->text.count + 1);
    builder->text.count = 0;
}

/* Old maps name a DTD, which is never fetched. Only an inner subset can declare anything. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_inner_subset) {
    (void)system;
    (void)public;
    struct builder *builder = context;
    if (!has_inner_subset)
        return;
    builder->declares_entities = true;
    builder->root = builder->root_only ? create_node(builder, name, (const char *[]){NULL}) : NULL;
    XML_StopParser(builder->parser, XML_FALSE);
}

/* XML forbids white space before its declaration, where templates and pasting leave some. */
static struct bytes skip_leading_space(struct builder *builder, struct bytes whole) {
    struct bytes rest = bytes_after(whole, bytes_start_with(whole, "\xef\xbb\xbf") ? 3 : 0);
    int lines = 0;
    for (; rest.size && isspace(*rest.data); rest = bytes_after(rest, 1))
        lines += *rest.data == '\n';
    if (!bytes_start_with(rest, "<?xml"))
        return whole;
    builder->skipped_lines = lines;
    return rest;
}

/* Returns expat's verdict, and the line at which it stopped. */
static enum XML_Error build(struct builder *builder, struct bytes rest, int *line) {
    XML_Parser parser = builder->parser = XML_ParserCreate(NULL);
    if (!parser)
        fail(builder->scope, ERROR_INTERNAL, "expat could not start.");
    XML_SetUserData(parser, builder);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    rest = skip_leading_space(builder, rest);
    builder->start = rest.data;
    for (size_t piece = FIRST_PIECE;; piece *= piece < LARGEST_PIECE ? 2 : 1) {
        bool last = rest.size <= piece;
        int size = (int)(last ? rest.size : piece);
        if (XML_Parse(parser, (const char *)rest.data, size, last) != XML_STATUS_OK || last)
            break;
        rest = bytes_after(rest, piece);
    }
    enum XML_Error verdict = XML_GetErrorCode(parser);
    *line = current_line(builder);
    XML_ParserFree(parser);
    return verdict;
}

const char *xml_root_name(struct scope *scope, struct bytes bytes) {
    struct builder builder = {.scope = scope, .root_only = true};
    int line = 0;
    bytes.size = bytes.size < ROOT_WITHIN ? bytes.size : ROOT_WITHIN;
    build(&builder, bytes, &line);
    return builder.root ? builder.root->name : NULL;
}

static bool is_blank(struct bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if (!isspace(bytes.data[i]))
            return false;
    return bytes.size > 0;
}

bool is_meant_as_xml(struct scope *scope, const struct file *file) {
    return xml_root_name(scope, file->bytes) ||
           (path_has_extension(file->path, ".tmx") &&
            (bytes_start_with(file->bytes, "<") || is_blank(file->bytes)));
}

double xml_cost(struct bytes bytes) {
    size_t tags = 0, attributes = 0;
    for (size_t i = 0; i + 1 < bytes.size; i++) {
        tags += bytes.data[i] == '<' && bytes.data[i + 1] != '/';
        attributes += bytes.data[i] == '=';
    }
    return (double)(bytes.size + tags * NODE_BYTES + attributes * ATTRIBUTE_BYTES);
}

const struct node *xml_read(struct scope *scope, const struct file *file) {
    struct builder builder = {.scope = scope, .path = file->path};
    struct place place = {.file = file->path};
    limit_check(scope, LIMIT_TEXT, (double)file->bytes.size, place);
    enum XML_Error verdict = build(&builder, file->bytes, &place.line);
    limit_check(scope, LIMIT_DEPTH, (double)builder.open.count, place);
    limit_check(scope, LIMIT_TILES, (double)builder.node_count, place);
    if (builder.declares_entities)
        fail_at(scope, ERROR_BAD_MAP, place,
                "This DOCTYPE has declarations of its own, such as entities, which tarn does not "
                "read. Take them out.");
    if (verdict != XML_ERROR_NONE)
        fail_at(scope, ERROR_BAD_MAP, place,
                "\"%s\" is not valid XML: %s. Correct that line, or save the file again from its "
                "editor.",
                file->path,
                verdict == XML_ERROR_NO_ELEMENTS || verdict == XML_ERROR_UNCLOSED_TOKEN
                    ? "it ends too early"
                    : XML_ErrorString(verdict));
    return builder.root;
}
