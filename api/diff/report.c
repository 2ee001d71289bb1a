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

struct report report_create(struct scope *scope, int tolerance) {
    json_t *json = json_pack("{s:b, s:i, s:[]}", "same", true, "tolerance", tolerance, "files");
    return (struct report){json_owned(scope, json), {.scope = scope}};
}

/* `words` say what differs, and are NULL if nothing does. */
static json_t *add_entry(struct report *report, const char *path, const char *status,
                         const char *words) {
    path = printable(report->text.scope, path);
    json_t *entry = json_pack("{s:s, s:s}", "path", path, "status", words ? status : "same");
    json_array_append_new(json_object_get(report->json, "files"), entry);
    if (words) {
        text_add(&report->text, "%s: %s\n", path, words);
        json_object_set_new(report->json, "same", json_false());
    }
    return entry;
}

void report_unpaired(struct report *report, const char *path, const char *status) {
    add_entry(report, path, status, status);
}

void report_sheets(struct report *report, const char *path, bool same) {
    json_t *entry = add_entry(report, path, "changed", same ? NULL : "other frames, times or tags");
    json_object_set_new(entry, "differences", same ? json_array() : json_pack("[s]", "sheet"));
}

void report_videos(struct report *report, const char *path, bool same) {
    json_t *entry =
        add_entry(report, path, "changed",
                  same ? NULL : "another video; to see where it differs, render both as apng");
    json_object_set_new(entry, "differences", same ? json_array() : json_pack("[s]", "video"));
}

static double duration_of(const struct clip *render) {
    return round(clip_duration(render) * 1e6) / 1e6;
}

static json_t *describe(const struct clip *render) {
    return json_pack("{s:[i, i], s:i, s:f}", "size", render->width, render->height, "frames",
                     (int)render->frames.count, "duration", duration_of(render));
}

void report_pair(struct report *report, const char *path, const struct comparison *comparison) {
    const struct clip *before = comparison->before, *after = comparison->after;
    struct text words = {.scope = report->text.scope};
    struct rect area = comparison->bounds;
    json_t *bounds = NULL, *worst = NULL;
    if (comparison->other_size)
        text_add(&words, "; size %dx%d, was %dx%d", after->width, after->height, before->width,
                 before->height);
    if (comparison->other_length)
        text_add(&words, "; frames %zu, was %zu", after->frames.count, before->frames.count);
    if (comparison->other_timing)
        text_add(&words, "; other timing, %g s in all, was %g s", duration_of(after),
                 duration_of(before));
    if (comparison->changed) {
        text_add(&words, "; %zu changed pixels within %dx%d at %d,%d, worst in frame %zu with %zu",
                 comparison->changed, area.width, area.height, area.x, area.y,
                 comparison->worst_frame, comparison->worst_changed);
        bounds = json_pack("[i, i, i, i]", area.x, area.y, area.width, area.height);
        worst = json_pack("{s:i, s:I}", "index", (int)comparison->worst_frame, "changed_pixels",
                          (json_int_t)comparison->worst_changed);
    }
    json_t *differences = json_pack("[s*, s*, s*, s*]", comparison->other_size ? "size" : NULL,
                                    comparison->other_length ? "frames" : NULL,
                                    comparison->other_timing ? "timing" : NULL,
                                    comparison->changed ? "pixels" : NULL);
    json_t *entry = add_entry(report, path, "changed", words.size ? words.data + 2 : NULL);
    json_object_update_new(
        entry, json_pack("{s:o, s:o, s:o, s:I, s:I, s:o?, s:o?}", "differences", differences,
                         "before", describe(before), "after", describe(after), "changed_pixels",
                         (json_int_t)comparison->changed, "ignored_pixels",
                         (json_int_t)comparison->ignored, "bounds", bounds, "worst_frame", worst));
}
