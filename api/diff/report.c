#include "api/diff/report.h"

#include <string.h>
#include <unistr.h>

/* A name is one line of UTF-8, whatever its bytes. */
static const char *printable(struct scope *scope, const char *path) {
    bool sound = !u8_check((const uint8_t *)path, strlen(path));
    struct text text = {.scope = scope};
    for (const uint8_t *at = (const uint8_t *)path; *at; at++)
        if (*at < ' ' || *at == 0x7f || (*at > 0x7f && !sound))
            text_add(&text, "\\x%02x", *at);
        else
            text_add(&text, "%c", *at);
    return text_string(&text);
}

static const char *status_of(const json_t *entry) {
    return json_string_value(json_object_get(entry, "status"));
}

json_t *report_create(struct scope *scope, int tolerance) {
    return json_owned(scope,
                      json_pack("{s:b, s:i, s:[]}", "same", true, "tolerance", tolerance, "files"));
}

void report_add(json_t *report, json_t *entry) {
    json_array_append(json_object_get(report, "files"), entry);
    if (strcmp(status_of(entry), "same") != 0)
        json_object_set_new(report, "same", json_false());
}

json_t *report_lone(struct scope *scope, const char *path, const char *status) {
    return json_owned(scope,
                      json_pack("{s:s, s:s}", "path", printable(scope, path), "status", status));
}

json_t *report_sheets(struct scope *scope, const char *path, bool same) {
    json_t *entry = report_lone(scope, path, same ? "same" : "changed");
    json_object_set_new(entry, "differences", same ? json_array() : json_pack("[s]", "sheet"));
    return entry;
}

static json_t *describe(const struct clip *clip) {
    return json_pack("{s:[i, i], s:i, s:f}", "size", clip->width, clip->height, "frames",
                     (int)clip->frames.count, "duration", round(clip_duration(clip) * 1e6) / 1e6);
}

json_t *report_pair(struct scope *scope, const char *path, const struct comparison *comparison) {
    const struct {
        const char *name;
        bool differs;
    } aspects[] = {{"size", comparison->other_size},
                   {"frames", comparison->other_length},
                   {"timing", comparison->other_timing},
                   {"pixels", comparison->changed > 0}};
    json_t *differences = json_array(), *bounds = NULL, *worst = NULL;
    for (size_t i = 0; i < COUNT(aspects); i++)
        if (aspects[i].differs)
            json_array_append_new(differences, json_string(aspects[i].name));
    if (comparison->changed) {
        struct rect area = comparison->bounds;
        bounds = json_pack("[i, i, i, i]", area.x, area.y, area.width, area.height);
        worst = json_pack("{s:i, s:I}", "index", (int)comparison->worst_frame, "changed_pixels",
                          (json_int_t)comparison->worst_changed);
    }
    json_t *entry = report_lone(scope, path, comparison_is_same(comparison) ? "same" : "changed");
    json_object_update_new(entry, json_pack("{s:o, s:o, s:o, s:I, s:I, s:o?, s:o?}", "differences",
                                            differences, "before", describe(comparison->before),
                                            "after", describe(comparison->after), "changed_pixels",
                                            (json_int_t)comparison->changed, "ignored_pixels",
                                            (json_int_t)comparison->ignored, "bounds", bounds,
                                            "worst_frame", worst));
    return entry;
}

bool report_is_same(const json_t *report) {
    return json_is_true(json_object_get(report, "same"));
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static double item_in(const json_t *object, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

static void add_difference(struct text *text, const json_t *entry, const char *aspect) {
    const json_t *before = json_object_get(entry, "before");
    const json_t *after = json_object_get(entry, "after");
    const json_t *worst = json_object_get(entry, "worst_frame");
    if (strcmp(aspect, "size") == 0)
        text_add(text, "size %gx%g, was %gx%g", item_in(after, "size", 0),
                 item_in(after, "size", 1), item_in(before, "size", 0), item_in(before, "size", 1));
    else if (strcmp(aspect, "frames") == 0)
        text_add(text, "frames %g, was %g", number_in(after, "frames"),
                 number_in(before, "frames"));
    else if (strcmp(aspect, "timing") == 0)
        text_add(text, "other timing, %g s in all, was %g s", number_in(after, "duration"),
                 number_in(before, "duration"));
    else if (strcmp(aspect, "sheet") == 0)
        text_add(text, "other frames, times or tags");
    else
        text_add(text, "%.0f changed pixels within %gx%g at %g,%g, worst in frame %g with %.0f",
                 number_in(entry, "changed_pixels"), item_in(entry, "bounds", 2),
                 item_in(entry, "bounds", 3), item_in(entry, "bounds", 0),
                 item_in(entry, "bounds", 1), number_in(worst, "index"),
                 number_in(worst, "changed_pixels"));
}

const char *report_text(struct scope *scope, const json_t *report) {
    struct text text = {.scope = scope};
    const json_t *files = json_object_get(report, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *entry = json_array_get(files, i);
        const json_t *differences = json_object_get(entry, "differences");
        if (strcmp(status_of(entry), "same") == 0)
            continue;
        text_add(&text, "%s: %s", json_string_value(json_object_get(entry, "path")),
                 differences ? "" : status_of(entry));
        for (size_t j = 0; j < json_array_size(differences); j++) {
            text_add(&text, "%s", j ? "; " : "");
            add_difference(&text, entry, json_string_value(json_array_get(differences, j)));
        }
        text_add(&text, "\n");
    }
    return text_string(&text);
}
