#include "api/aseprite/sheet.h"

#include "api/files/json_view.h"
#include "render/base/limits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DEFAULT_MILLISECONDS = 100
};

static const char *const directions[DIRECTION_COUNT + 1] = {"forward", "reverse", "pingpong",
                                                            "pingpong_reverse"};

/* Without `meta.image`, duck.json and duck.aseprite.json both go with duck.png. */
static const char *image_path(struct scope *scope, const struct file *file, struct json_view meta) {
    const char *path = view_string(scope, view_optional(meta, "image"), "");
    if (*path)
        return path;
    const char *stem = path_stem(scope, file->path);
    if (path_has_extension(stem, ".aseprite") || path_has_extension(stem, ".ase"))
        stem = path_stem(scope, stem);
    return scope_format(scope, "%s.png", stem);
}

static int whole(struct json_view object, const char *key, int fallback) {
    return floor_int(view_number(view_key(object, key), fallback));
}

struct search {
    struct bundle *bundle;
    const char *path;
    struct place asker;
};

static void open_image(struct scope *scope, void *context) {
    (void)scope;
    const struct search *search = context;
    bundle_open(search->bundle, search->path, search->asker);
}

/* Aseprite writes the image's bare name, whichever folder it saved that in. */
static const struct image *find_image(struct scope *scope, struct bundle *bundle,
                                      const struct file *file, struct json_view meta) {
    struct search search = {bundle, image_path(scope, file, meta), {file->path}};
    struct error error;
    if (scope_try(scope, open_image, &search, &error))
        return bundle_image(bundle, search.path, search.asker);
    if (error.code != ERROR_MISSING_FILE || strpbrk(search.path, "/\\"))
        fail_with(scope, &error);
    struct names found = bundle_seek(bundle, search.path, file->path);
    if (found.count > 1)
        fail_at(scope, ERROR_MISSING_FILE, search.asker,
                "The image \"%s\" is not beside its sheet, and could be any of %s. Give its path "
                "in meta.image.",
                search.path, names_join(scope, &found));
    const struct image *image =
        found.count ? bundle_image(bundle, *found.items, (struct place){0}) : NULL;
    struct json_view size = view_key(meta, "size");
    if (!image || whole(size, "w", image->width) != image->width ||
        whole(size, "h", image->height) != image->height)
        fail_with(scope, &error);
    bundle_add_guess(bundle, (struct guess){search.path, *found.items});
    return image;
}

/* Inner padding makes the frame larger than its art, by as much on every side. */
static struct rect without_padding(struct rect frame, struct json_view trimmed) {
    int across = frame.width - whole(trimmed, "w", frame.width);
    int down = frame.height - whole(trimmed, "h", frame.height);
    bool padded = across == down && across > 0 && across % 2 == 0 &&
                  across <= min_int(frame.width, frame.height);
    return padded ? rect_grow(frame, -across / 2) : frame;
}

static void read_frame(struct animation *animation, const struct image *image,
                       struct json_view json) {
    struct scope *scope = animation->scope;
    struct json_view box = view_key(json, "frame"), size = view_key(json, "sourceSize");
    struct json_view trimmed = view_key(json, "spriteSourceSize");
    struct rect source = {whole(box, "x", 0), whole(box, "y", 0), whole(box, "w", -1),
                          whole(box, "h", -1)};
    struct rect inside = rect_intersect(source, image_rect(image));
    if (source.width < 0 || source.height < 0 || rect_area(inside) < rect_area(source))
        fail_at(scope, ERROR_BAD_IMAGE, view_place(json),
                "Frame %zu is not a rectangle within the sheet's image, which is %dx%d pixels. "
                "Export the image and the JSON together.",
                animation->frames.count, image->width, image->height);
    if (view_flag(view_key(json, "rotated"), false))
        fail_at(scope, ERROR_BAD_IMAGE, view_place(json),
                "Frame %zu is rotated in the sheet. Pack it again without rotation.",
                animation->frames.count);
    limit_check(scope, LIMIT_CELS, (double)animation->frames.count + 1,
                (struct place){.file = animation->file->path});
    double milliseconds = view_number(view_key(json, "duration"), DEFAULT_MILLISECONDS);
    vector_push(scope, &animation->frames,
                {image, without_padding(inside, trimmed), whole(trimmed, "x", 0),
                 whole(trimmed, "y", 0), fmax(milliseconds, 1) / 1000});
    animation->width = max_int(animation->width, whole(size, "w", source.width));
    animation->height = max_int(animation->height, whole(size, "h", source.height));
}

static struct tag read_tag(struct scope *scope, struct json_view json) {
    return (struct tag){view_string(scope, view_key(json, "name"), ""), whole(json, "from", 0),
                        whole(json, "to", 0),
                        (enum direction)view_choice(view_key(json, "direction"), directions)};
}

/* Of each frame in the editor. */
VECTOR_TYPE(numbers, int);

/* Notes the last number in a frame's name, as in "duck 3.aseprite", while those rise. */
static void add_number(struct scope *scope, struct numbers *numbers, struct json_view name) {
    const char *text = view_string(scope, name, ""), *last = NULL;
    for (const char *at = text; *at; at++)
        if (isdigit((uint8_t)*at) && (at == text || !isdigit((uint8_t)at[-1])))
            last = at;
    int number = last ? floor_int((double)strtoll(last, NULL, 10)) : -1;
    if (number > (numbers->count ? numbers->items[numbers->count - 1] : -1))
        vector_push(scope, numbers, number);
}

static int count_below(const struct numbers *numbers, int number) {
    size_t low = 0, high = numbers->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (numbers->items[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return (int)low;
}

/*
 * Where frames are left out of a sheet, its tags still count them. Some releases before 1.3
 * corrected the tags, and names may count from 1, so such tags are left as they are if they fit.
 */
static void renumber_tags(struct animation *animation, const struct numbers *numbers,
                          struct json_view meta) {
    int count = (int)animation->frames.count;
    if (!numbers->count || (int)numbers->count != count || numbers->items[count - 1] == count - 1)
        return;
    const char *version = view_text(animation->scope, view_key(meta, "version"));
    bool has_gap = numbers->items[count - 1] - numbers->items[0] >= count;
    bool stale = has_gap && version && strverscmp(version, "1.3") >= 0;
    vector_each (tag, &animation->tags)
        stale |= tag->to >= count;
    if (!stale)
        return;
    vector_each (tag, &animation->tags) {
        tag->from = count_below(numbers, tag->from);
        tag->to = count_below(numbers, tag->to + 1) - 1;
    }
}

void sheet_read(struct animation *animation, struct bundle *bundle) {
    struct scope *scope = animation->scope;
    const struct file *file = animation->file;
    struct place place = {.file = file->path};
    struct json_view root = view_read(scope, file), meta = view_key(root, "meta");
    struct json_view frames = view_key(root, "frames");
    bool keyed = view_is_object(frames);
    if (!(keyed ? view_first_key(frames) : view_first(frames)).at)
        fail_at(scope, ERROR_BAD_IMAGE, place,
                "\"%s\" is JSON without \"frames\". Give an image, or the JSON data of a sprite "
                "sheet that Aseprite exported.",
                file->path);
    const struct image *image = find_image(scope, bundle, file, meta);
    struct numbers numbers = {0};
    if (keyed) /* in order, since the names of frames may repeat */
        view_each_key (name, frames) {
            read_frame(animation, image, view_value(name));
            add_number(scope, &numbers, name);
        }
    else
        view_each (frame, frames) {
            read_frame(animation, image, frame);
            add_number(scope, &numbers, view_key(frame, "filename"));
        }
    limit_check_size(scope, animation->width, animation->height, place);
    view_each (tag, view_key(meta, "frameTags")) {
        limit_check(scope, LIMIT_CELS, (double)animation->tags.count + 1, place);
        vector_push(scope, &animation->tags, read_tag(scope, tag));
    }
    renumber_tags(animation, &numbers, meta);
}
