#include "server/cli/report.h"

#include "api/scene/unmatched.h"
#include "render/base/log.h"

#include <string.h>

enum {
    LARGE_BYTES = 10 * 1000 * 1000
};

const char *report_error(struct scope *scope, const struct error *error) {
    struct text text = {.scope = scope};
    if (error->line)
        text_add(&text, "%s:%d: ", *error->file ? error->file : "line", error->line);
    else if (*error->file)
        text_add(&text, "%s: ", error->file);
    if (*error->pointer)
        text_add(&text, "%s: ", error->pointer);
    text_add(&text, "%s", error->detail);
    return text_string(&text);
}

struct names report_remarks(struct scope *scope, const struct result *result, bool brief) {
    struct names remarks = {0};
    if (result->dry)
        names_add(scope, &remarks,
                  brief
                      ? "No water was found."
                      : "No water was found, so the map is drawn as it is. To say where it is, add "
                        "--set water.where.at=[X,Y], or see \"tarn inspect\" for the layers.");
    if (result->reduced && *result->reduced)
        names_add(scope, &remarks,
                  scope_format(scope, "Reduced to fit output.max_bytes: %s.", result->reduced));
    double size = (double)pieces_size(result->pieces);
    bool is_export = result->level && *result->level;
    if (size > LARGE_BYTES && !is_export)
        names_add(scope, &remarks,
                  scope_format(scope,
                               "This is %.1f MB. For a smaller file, %s, or set "
                               "output.max_size or output.max_bytes.",
                               size / 1e6,
                               strcmp(result->media_type, "video/webm") == 0
                                   ? "lower output.quality"
                                   : "use webm"));
    if (result->guessed && *result->guessed)
        names_add(scope, &remarks, scope_format(scope, "Took %s.", result->guessed));
    return remarks;
}

void report_unmatched(struct scope *scope, const struct bundle *files,
                      const struct project_file *project) {
    struct names lines = project_unmatched(scope, files, project);
    vector_each (line, &lines)
        log_line("%s", *line);
}
