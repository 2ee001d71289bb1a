#include "api/diff_upload.h"

#include "api/diff_source.h"
#include "api/files/multipart.h"

#include <ctype.h>
#include <stdlib.h>

static const char usage[] = "Send two renders or two archives, as in curl -F before=@old.png "
                            "-F after=@new.png.";

static int read_tolerance(struct scope *scope, const char *text) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number > UINT8_MAX)
        fail(scope, ERROR_BAD_VALUE, "tolerance: \"%.200s\" is not a whole number from 0 to 255.",
             text);
    return (int)number;
}

static struct file part_named(struct scope *scope, const struct parts *parts, const char *name) {
    vector_each (part, parts)
        if (parts->count == 2 && part->name && strcmp(part->name, name) == 0)
            return (struct file){name, part->bytes};
    fail(scope, ERROR_BAD_UPLOAD, "A diff takes the parts \"before\" and \"after\" alone. %s",
         usage);
}

static struct side side_of(struct scope *scope, struct engine *engine, const char *assets,
                           struct file file, bool renders) {
    if (!renders && !is_source(scope, &file))
        return side_from_file(scope, file);
    struct request request = request_from_upload(scope, NULL, file.bytes);
    bundle_use_assets(request.files, assets);
    return side_from_source(scope, engine, file.path, request);
}

struct result diff_upload(struct scope *scope, struct engine *engine, const char *assets,
                          const struct upload *upload) {
    const char *tolerance = DIFF_TOLERANCE, *format = "json", *render = "false";
    vector_each (parameter, &upload->parameters)
        if (strcmp(parameter->path, "tolerance") == 0)
            tolerance = parameter->value;
        else if (strcmp(parameter->path, "format") == 0)
            format = parameter->value;
        else if (strcmp(parameter->path, "render") == 0)
            render = parameter->value;
        else
            fail(scope, ERROR_UNKNOWN_KEY,
                 "A diff has no option \"%.200s\". It takes \"tolerance\", \"format\" and "
                 "\"render\".",
                 parameter->path);
    if (!is_multipart(upload->content_type))
        fail(scope, ERROR_BAD_UPLOAD, "The body is not multipart/form-data. %s", usage);
    struct parts parts = multipart_read(scope, upload->content_type, upload->body);
    struct diff diff = {.tolerance = read_tolerance(scope, tolerance), .shares_limit = true};
    bool renders = strcmp(render, "true") == 0;
    if (!renders && strcmp(render, "false") != 0)
        fail(scope, ERROR_BAD_VALUE, "render: \"%.200s\" is not true or false.", render);
    struct file before = part_named(scope, &parts, "before"),
                after = part_named(scope, &parts, "after");
    diff.before = side_of(scope, engine, assets, before, renders);
    diff.after = side_of(scope, engine, assets, after, renders);
    if (strcmp(format, "json") == 0)
        return result_of_text(scope, "application/json",
                              json_write(scope, diff_run(scope, diff).json));
    if (strcmp(format, "text") == 0) {
        struct report report = diff_run(scope, diff);
        return result_of_text(scope, "text/plain; charset=utf-8", text_string(&report.text));
    }
    if (strcmp(format, "apng") != 0)
        fail(scope, ERROR_BAD_VALUE, "format: \"%.200s\" is not json, text or apng.", format);
    if (diff.before.is_folder || diff.after.is_folder)
        fail(scope, ERROR_BAD_VALUE, "format=apng shows one pair. Send two renders, not archives.");
    struct comparison comparison = compare_renders(
        scope, diff.before.files.items, diff.after.files.items, diff.tolerance, &(double){0});
    return (struct result){"image/png", comparison_picture(scope, &comparison)};
}
