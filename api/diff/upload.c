#include "api/diff/upload.h"

#include "api/diff/diff.h"
#include "api/diff/picture.h"
#include "api/diff/report.h"
#include "api/files/bytes.h"
#include "api/files/multipart.h"

#include <ctype.h>
#include <stdlib.h>

static const char usage[] = "Send two renders or two archives, as in curl -F before=@old.png "
                            "-F after=@new.png.";

struct options {
    const char *tolerance, *format;
};

struct drawing {
    struct scope *scope;
    struct pieces pieces;
};

static struct options read_options(struct scope *scope, const struct overrides *parameters) {
    struct options options = {DIFF_TOLERANCE, "json"};
    vector_each (parameter, parameters)
        if (strcmp(parameter->path, "tolerance") == 0)
            options.tolerance = parameter->value;
        else if (strcmp(parameter->path, "format") == 0)
            options.format = parameter->value;
        else
            fail(scope, ERROR_UNKNOWN_KEY,
                 "A diff has no option \"%.200s\". It takes \"tolerance\" and \"format\".",
                 parameter->path);
    return options;
}

static int read_tolerance(struct scope *scope, const char *text) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number > UINT8_MAX)
        fail(scope, ERROR_BAD_VALUE, "tolerance: \"%.200s\" is not a whole number from 0 to 255.",
             text);
    return (int)number;
}

static struct side side_named(struct scope *scope, const struct parts *parts, const char *name) {
    vector_each (part, parts)
        if (parts->count == 2 && part->name && strcmp(part->name, name) == 0)
            return side_from_file(scope, (struct file){name, part->bytes});
    fail(scope, ERROR_BAD_UPLOAD, "A diff takes the parts \"before\" and \"after\" alone. %s",
         usage);
}

static void draw(struct scope *scratch, const struct comparison *comparison, const char *path,
                 void *context) {
    (void)scratch;
    (void)path;
    struct drawing *drawing = context;
    drawing->pieces = comparison_picture(drawing->scope, comparison);
}

static struct result picture_result(struct scope *scope, struct diff diff) {
    if (diff.before.is_folder && diff.after.is_folder)
        fail(scope, ERROR_BAD_VALUE, "format=apng shows one pair. Send two renders, not archives.");
    struct drawing drawing = {scope};
    diff.compared = draw;
    diff.context = &drawing;
    diff_run(scope, diff);
    return (struct result){"image/png", drawing.pieces};
}

static struct result text_result(struct scope *scope, const char *media_type, const char *text) {
    return (struct result){media_type, pieces_of(scope, bytes_of(text))};
}

struct result diff_upload(struct scope *scope, const struct upload *upload) {
    struct options options = read_options(scope, &upload->parameters);
    if (!is_multipart(upload->content_type))
        fail(scope, ERROR_BAD_UPLOAD, "The body is not multipart/form-data. %s", usage);
    struct parts parts = multipart_read(scope, upload->content_type, upload->body);
    struct diff diff = {.tolerance = read_tolerance(scope, options.tolerance),
                        .shares_limit = true};
    diff.before = side_named(scope, &parts, "before");
    diff.after = side_named(scope, &parts, "after");
    if (strcmp(options.format, "json") == 0)
        return text_result(scope, "application/json", json_write(scope, diff_run(scope, diff)));
    if (strcmp(options.format, "text") == 0)
        return text_result(scope, "text/plain; charset=utf-8",
                           report_text(scope, diff_run(scope, diff)));
    if (strcmp(options.format, "apng") != 0)
        fail(scope, ERROR_BAD_VALUE, "format: \"%.200s\" is not json, text or apng.",
             options.format);
    return picture_result(scope, diff);
}
