#include "api/aseprite/sheet.h"

#include "api/files/skim.h"
#include "render/base/limits.h"

#include <string.h>
#include <strings.h>

enum {
    DEFAULT_MILLISECONDS = 100
};

static const char *const directions[DIRECTION_COUNT] = {"forward", "reverse", "pingpong",
                                                        "pingpong_reverse"};

/* Without `meta.image`, duck.json and duck.aseprite.json both go with duck.png. */
static const char *image_path(struct scope *scope, const struct file *file, struct skim meta) {
    const char *path = skim_string(scope, skim_key(meta, "image"), "");
    if (*path)
        return path;
    const char *stem = path_stem(scope, file->path), *dot = strrchr(stem, '.');
    if (dot && (strcasecmp(dot, ".aseprite") == 0 || strcasecmp(dot, ".ase") == 0))
        stem = path_stem(scope, stem);
    return scope_format(scope, "%s.png", stem);
}

static int whole(struct skim object, const char *key, int fallback) {
    return floor_int(skim_number(skim_key(object, key), fallback));
}

static void read_frame(struct animation *animation, const struct image *image, struct skim json) {
    struct scope *scope = animation->scope;
    struct skim box = skim_key(json, "frame"), size = skim_key(json, "sourceSize");
    struct skim trimmed = skim_key(json, "spriteSourceSize");
    struct rect source = {whole(box, "x", 0), whole(box, "y", 0), whole(box, "w", -1),
                          whole(box, "h", -1)};
    struct rect inside = rect_intersect(source, image_rect(image));
    if (source.width < 0 || source.height < 0 || rect_area(inside) < rect_area(source))
        fail_at(scope, ERROR_BAD_IMAGE, skim_place(json),
                "Frame %zu is not a rectangle within the sheet's image, which is %dx%d pixels. "
                "Export the image and the JSON together.",
                animation->frames.count, image->width, image->height);
    if (skim_is_true(skim_key(json, "rotated")))
        fail_at(scope, ERROR_BAD_IMAGE, skim_place(json),
                "Frame %zu is rotated in the sheet. Pack it again without rotation.",
                animation->frames.count);
    limit_check(scope, LIMIT_CELS, (double)animation->frames.count + 1,
                (struct place){.file = animation->file->path});
    double milliseconds = skim_number(skim_key(json, "duration"), DEFAULT_MILLISECONDS);
    vector_push(scope, &animation->frames,
                {image, inside, whole(trimmed, "x", 0), whole(trimmed, "y", 0),
                 fmax(milliseconds, 1) / 1000});
    animation->width = max_int(animation->width, whole(size, "w", source.width));
    animation->height = max_int(animation->height, whole(size, "h", source.height));
}

static struct tag read_tag(struct scope *scope, struct skim json) {
    struct tag tag = {skim_string(scope, skim_key(json, "name"), ""), whole(json, "from", 0),
                      whole(json, "to", 0)};
    struct skim direction = skim_key(json, "direction");
    while (direction.at && !skim_is(direction, directions[tag.direction]))
        if (++tag.direction == DIRECTION_COUNT)
            fail_at(scope, ERROR_BAD_IMAGE, skim_place(direction),
                    "The tag \"%s\" has an unknown direction. Use forward, reverse, pingpong or "
                    "pingpong_reverse.",
                    tag.name);
    return tag;
}

void sheet_read(struct animation *animation, struct bundle *bundle) {
    struct scope *scope = animation->scope;
    const struct file *file = animation->file;
    struct place place = {.file = file->path};
    struct skim root = skim_read(scope, file), meta = skim_key(root, "meta");
    struct skim frames = skim_key(root, "frames");
    if (!skim_first(frames).at && !skim_first_member(frames).at)
        fail_at(scope, ERROR_BAD_IMAGE, place,
                "\"%s\" is JSON without \"frames\". Give an image, or the JSON data of a sprite "
                "sheet that Aseprite exported.",
                file->path);
    const struct image *image = bundle_image(bundle, image_path(scope, file, meta), place);
    skim_each (frame, frames)
        read_frame(animation, image, frame);
    /* By position, since the names of frames may repeat. */
    for (struct skim frame = skim_first_member(frames); frame.at; frame = skim_next_member(frame))
        read_frame(animation, image, frame);
    limit_check_size(scope, animation->width, animation->height, place);
    skim_each (tag, skim_key(meta, "frameTags")) {
        limit_check(scope, LIMIT_CELS, (double)animation->tags.count + 1, place);
        vector_push(scope, &animation->tags, read_tag(scope, tag));
    }
}
