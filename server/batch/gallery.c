#include "server/batch/gallery.h"

#include "api/files/bytes.h"
#include "server/version.h"

/* `folder_claim` knows a gallery by how it starts. */
static const char head[] =
    "<!doctype html>\n<!-- A tarn gallery. The next run replaces it. -->\n"
    "<html lang=en>\n<meta charset=utf-8>\n"
    "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
    "<title>Water previews</title>\n<style>\n"
    ":root{color-scheme:light dark;--page:#f2f6f8;--card:#fff;--ink:#14262f;--soft:#566a75;"
    "--line:#d7e1e6;--well:#e6edf1;--link:#0a6c96;--bad:#b3261e}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#0d171d;--card:#15232b;--ink:#e3eef3;"
    "--soft:#93a9b5;--line:#253945;--well:#0f1b22;--link:#6cc9f0;--bad:#ff8f85}}\n"
    "body{max-width:90rem;margin:0 auto;padding:2rem;background:var(--page);color:var(--ink);"
    "font:15px/1.45 system-ui,sans-serif}\n"
    "h1{margin:0;font-size:1.8rem;letter-spacing:-.02em}a{color:var(--link)}\n"
    "p{margin:.25rem 0 0;color:var(--soft)}figure p{font-size:.85rem}\n"
    "main{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(19rem,100%),1fr));"
    "gap:1.25rem;margin-top:1.5rem}\n"
    "figure{margin:0;overflow:hidden;overflow-wrap:anywhere;background:var(--card);"
    "border:1px solid var(--line);border-radius:10px}\n"
    "figure:hover{border-color:var(--link)}figcaption{padding:.7rem .9rem}\n"
    "img{display:block;width:100%;aspect-ratio:4/3;object-fit:contain;background:var(--well);"
    "image-rendering:pixelated}\n"
    "small{display:block;color:var(--soft)}\n"
    ".failed{order:-1;border-color:var(--bad)}.failed b,strong{color:var(--bad)}\n"
    "</style>\n<h1>Water previews</h1>\n";

static void add_words(struct text *page, const char *before, const char *words, const char *after) {
    text_add(page, "%s", before);
    for (const char *at = words; *at; at++)
        text_add(page, strchr("<>&\"'", *at) ? "&#%d;" : "%c", *at);
    text_add(page, "%s", after);
}

static void add_url(struct text *page, const char *before, const char *path, const char *after) {
    text_add(page, "%s%s%s", before, percent_write(page->scope, path), after);
}

static void add_picture(struct text *page, const struct entry *entry) {
    vector_each (output, &entry->outputs) {
        if (path_has_extension(output->path, ".json"))
            continue;
        add_url(page, "<a href=\"", output->path, "\">");
        add_url(page, "<img loading=lazy src=\"", output->path, "\"");
        add_words(page, " alt=\"", entry->name, "\"></a>");
        return;
    }
}

static void add_size(struct text *page, const struct writings *outputs) {
    double size = 0;
    vector_each (output, outputs)
        size += (double)output->size;
    text_add(page, size < 1e6 ? "<p>%.1f kB" : "<p>%.1f MB", size / (size < 1e6 ? 1e3 : 1e6));
    if (outputs->count > 1)
        text_add(page, " in %zu files", outputs->count);
    text_add(page, "</p>");
}

static void add_entry(struct text *page, const struct entry *entry) {
    text_add(page, "<figure%s>", entry->status == ENTRY_FAILED ? " class=failed" : "");
    if (entry->status == ENTRY_OK)
        add_picture(page, entry);
    const char *name = path_name(entry->name);
    add_words(page, "<figcaption><small>",
              scope_format(page->scope, "%.*s", (int)(name - entry->name), entry->name),
              "</small>");
    add_words(page, "<b>", name, "</b>");
    if (entry->status == ENTRY_OK)
        add_size(page, &entry->outputs);
    else
        add_words(page, "<p>", entry->error ? entry->error : "The run stopped before this.",
                  "</p>");
    vector_each (remark, &entry->remarks)
        add_words(page, "<p>", *remark, "</p>");
    text_add(page, "</figcaption></figure>\n");
}

const char *gallery_text(struct scope *scope, const struct manifest *manifest) {
    size_t counts[ENTRY_FAILED + 1] = {0};
    vector_each (entry, &manifest->entries)
        counts[entry->status]++;
    struct text page = {.scope = scope};
    text_add(&page, "%s<p>%zu rendered by tarn " VERSION, head, counts[ENTRY_OK]);
    if (counts[ENTRY_FAILED])
        text_add(&page, " · <strong>%zu failed</strong>", counts[ENTRY_FAILED]);
    text_add(&page, " · <a href=\"" MANIFEST_NAME "\">" MANIFEST_NAME "</a></p>\n<main>\n");
    vector_each (entry, &manifest->entries)
        add_entry(&page, entry);
    text_add(&page, "</main>\n</html>\n");
    return text_string(&page);
}
