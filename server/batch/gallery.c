#include "server/batch/gallery.h"

#include "api/files/bytes.h"
#include "api/files/clip.h"
#include "render/base/embedded.h"
#include "server/version.h"

enum {
    HEAVY_BYTES = 5 * 1000 * 1000
};

bool gallery_needs_video(struct scope *scope, const struct result *result) {
    if (strcmp(result->media_type, "image/png") != 0 || pieces_size(result->pieces) <= HEAVY_BYTES)
        return false;
    struct scope *scratch = scope_create_child(scope);
    struct file file = {"result", pieces_join(scratch, result->pieces)};
    bool moves = clip_read(scratch, &file)->frames.count > 1;
    scope_destroy(scratch);
    return moves;
}

static const char *escaped(struct scope *scope, const char *raw) {
    struct text text = {.scope = scope};
    for (const char *at = raw; *at; at++)
        text_add(&text, strchr("<>&\"'", *at) ? "&#%d;" : "%c", *at);
    return text_string(&text);
}

static void add_entry(struct text *page, const struct entry *entry) {
    struct scope *scope = page->scope;
    const char *picture = NULL, *video = NULL, *name = path_name(entry->name);
    double size = 0;
    size_t count = 0;
    vector_each (output, &entry->outputs) {
        bool is_video = path_has_extension(output->path, ".webm");
        video = is_video ? percent_write(scope, output->path) : video;
        if (is_video && picture) /* the light copy of it */
            continue;
        size += (double)output->size;
        count++;
        if (!picture && !path_has_extension(output->path, ".json"))
            picture = percent_write(scope, output->path);
    }
    text_add(page, "<figure%s>", entry->status == ENTRY_FAILED ? " class=failed" : "");
    if (entry->status == ENTRY_OK && video)
        text_add(page,
                 "<a href=\"%s\"><video autoplay loop muted playsinline src=\"%s\" "
                 "aria-label=\"%s\"></video></a>",
                 picture, video, escaped(scope, entry->name));
    else if (entry->status == ENTRY_OK && picture)
        text_add(page, "<a href=\"%s\"><img loading=lazy src=\"%s\" alt=\"%s\"></a>", picture,
                 picture, escaped(scope, entry->name));
    text_add(page, "<figcaption><small>%s</small><b>%s</b><p>",
             escaped(scope, scope_format(scope, "%.*s", (int)(name - entry->name), entry->name)),
             escaped(scope, name));
    if (entry->status == ENTRY_OK)
        text_add(page, size < 1e6 ? "%.1f kB" : "%.1f MB", size / (size < 1e6 ? 1e3 : 1e6));
    else
        text_add(page, "%s",
                 entry->error ? escaped(scope, entry->error) : "The run stopped before this.");
    if (entry->status == ENTRY_OK && count > 1)
        text_add(page, " in %zu files", count);
    vector_each (remark, &entry->remarks)
        text_add(page, "</p><p>%s", escaped(scope, *remark));
    text_add(page, "</p></figcaption></figure>\n");
}

const char *gallery_text(struct scope *scope, const struct manifest *manifest) {
    size_t counts[ENTRY_FAILED + 1] = {0};
    struct text figures = {.scope = scope};
    vector_each (entry, &manifest->entries) {
        counts[entry->status]++;
        add_entry(&figures, entry);
    }
    const char *failed =
        scope_format(scope, " · <strong>%zu failed</strong>", counts[ENTRY_FAILED]);
    struct blank blanks[] = {{"rendered", scope_format(scope, "%zu", counts[ENTRY_OK])},
                             {"version", VERSION},
                             {"failed", counts[ENTRY_FAILED] ? failed : ""},
                             {"figures", text_string(&figures)},
                             {NULL}};
    /* `folder_claim` knows a gallery by the template's first two lines. */
    return template_fill(scope, embedded_find("server/batch/gallery.html")->data, blanks);
}
