/*
 * Readers open only what they draw, so this goes by the syntax alone: any value of a JSON or XML
 * file that leads to a file names it. That also holds for the parts of a format that tarn ignores.
 */
#include "server/cli/output.h"

#include "api/files/disk.h"
#include "api/files/index.h"
#include "api/files/json_view.h"
#include "api/files/xml.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

struct referrer {
    struct file file; /* read from the disk if it has no bytes */
    const char *base; /* the file that its paths start from */
};

struct search {
    struct scope *scope;
    const char *name; /* of the output, folded */
    struct names found;
    VECTOR(struct referrer) queue; /* of files to scan */
    struct index *known;           /* the paths that were tried, and the identities in the queue */
    struct referrer referrer;      /* that is being scanned */
    const char *value;             /* that is being tried */
};

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(key, *keys) != 0)
        keys++;
    return *keys;
}

static bool is_new(struct search *search, const char *key) {
    bool known = index_get(search->known, key);
    index_set(search->known, key, search);
    return !known;
}

static void enqueue(struct search *search, const char *path, const char *base) {
    const char *key = scope_format(search->scope, "%s %s", file_identity(search->scope, path),
                                   file_identity(search->scope, base));
    if (disk_starts_like_data(path) && is_new(search, key))
        vector_push(search->scope, &search->queue, {{path}, base});
}

/* As a render would, so another letter case and a path from another disk count. */
static void find_loosely(struct scope *scope, void *context) {
    struct search *search = context;
    const struct file *file = bundle_open(bundle_create_on_disk(scope), search->value,
                                          (struct place){.file = search->referrer.base});
    vector_push(search->scope, &search->found, scope_format(search->scope, "%s", file->path));
}

static void try_value(struct scope *scope, struct search *search, const char *key,
                      const char *value) {
    static const char *const followed[] = {"source", "template", "externalRelPath", "fileName",
                                           NULL};
    const char *dot = strrchr(value, '.');
    if (!dot || !isalpha((uint8_t)dot[1]) || strlen(value) >= PATH_MAX || strcmp(key, "name") == 0)
        return;
    const char *path = path_resolve(scope, search->referrer.base, value);
    bool is_followed = is_among(key, followed);
    if (!is_new(search, scope_format(scope, "%d %s", is_followed, path)))
        return;
    size_t count = search->found.count;
    if (access(path, F_OK) == 0) {
        vector_push(search->scope, &search->found, scope_format(search->scope, "%s", path));
    } else if (is_followed || strcmp(path_fold(scope, path_name(path)), search->name) == 0) {
        struct scope *scratch = scope_create_child(scope);
        struct error missing;
        search->value = value;
        scope_try(scratch, find_loosely, search, &missing);
        scope_destroy(scratch);
    }
    if (!is_followed || search->found.count == count)
        return;
    /* An LDtk level's paths start from its project. */
    path = search->found.items[count];
    enqueue(search, path, strcmp(key, "externalRelPath") == 0 ? search->referrer.base : path);
}

/* The parser's limit on depth bounds this. NOLINTNEXTLINE(misc-no-recursion) */
static void walk_xml(struct scope *scope, struct search *search, const struct node *node) {
    for (const char **pair = node->attributes; pair && *pair; pair += 2)
        try_value(scope, search, pair[0], pair[1]);
    for (const struct node *child = node->first_child; child; child = child->next)
        walk_xml(scope, search, child);
}

/* Likewise. NOLINTNEXTLINE(misc-no-recursion) */
static void walk_json(struct scope *scope, struct search *search, const char *key,
                      struct json_view value) {
    static const char *const tiles[] = {"data", "gridTiles", "autoLayerTiles", "intGridCsv", NULL};
    if (!value.at || is_among(key, tiles))
        return;
    if (*value.at == '"')
        try_value(scope, search, key, view_string(scope, value, ""));
    else if (*value.at == '[')
        view_each (item, value)
            walk_json(scope, search, key, item);
    else if (view_is_object(value))
        view_each_key (name, value)
            walk_json(scope, search, view_string(scope, name, ""), view_value(name));
}

static void walk(struct scope *scope, void *context) {
    struct search *search = context;
    struct file *file = &search->referrer.file;
    if (!file->bytes.size && disk_read(scope, file->path, (struct place){0}, &file->bytes))
        return;
    if (view_starts_object(file->bytes))
        walk_json(scope, search, "", view_read(scope, file));
    else
        walk_xml(scope, search, xml_read(scope, file));
}

static void scan_file(struct search *search, struct referrer referrer) {
    struct scope *scratch = scope_create_child(search->scope);
    struct error ignored;
    search->referrer = referrer;
    scope_try(scratch, walk, search, &ignored);
    scope_destroy(scratch);
}

void references_spare(struct scope *scope, const struct destination *output,
                      const struct names *inputs, const struct file *piped) {
    struct search search = {scope, path_fold(scope, path_name(output->path)),
                            .known = index_create(scope)};
    vector_each (input, inputs) {
        output_spare(scope, output, *input);
        enqueue(&search, *input, *input);
    }
    if (piped)
        scan_file(&search, (struct referrer){*piped, piped->path});
    for (size_t i = 0; i < search.queue.count; i++)
        scan_file(&search, search.queue.items[i]);
    vector_each (path, &search.found)
        output_spare(scope, output, *path);
}
