#include "api/aseprite/document.h"
#include "api/aseprite/sheet.h"
#include "api/files/bytes.h"
#include "api/files/image.h"
#include "api/files/json_view.h"

bool is_sheet(const struct file *file) {
    return view_starts_object(file->bytes) ||
           (path_has_extension(file->path, ".json") && !is_image(file->bytes));
}

bool is_aseprite(struct bytes bytes) {
    return bytes_hold_at(bytes, 4, (struct bytes)BYTES("\xe0\xa5"));
}

static void read_document(struct animation *animation) {
    struct scope *scope = animation->scope;
    struct ase_document *document = animation->document = NEW(scope, struct ase_document, 1);
    *document = ase_read(scope, animation->file);
    animation->width = document->width;
    animation->height = document->height;
    animation->tags = document->tags;
    vector_each (frame, &document->frames)
        vector_push(
            scope, &animation->frames,
            {.source = {0, 0, document->width, document->height}, .seconds = frame->seconds});
}

struct animation *animation_read(struct scope *scope, struct bundle *bundle,
                                 const struct file *file) {
    struct animation *animation = NEW(scope, struct animation, 1);
    *animation = (struct animation){.scope = scope, .file = file};
    if (is_aseprite(file->bytes))
        read_document(animation);
    else
        sheet_read(animation, bundle);
    animation->whole.to = (int)animation->frames.count - 1;
    return animation;
}

static struct tag *find_tag(struct animation *animation, const char *name, struct place asker) {
    struct scope *scope = animation->scope;
    vector_each (tag, &animation->tags)
        if (strcmp(tag->name, name) == 0)
            return tag;
    struct names names = {0};
    vector_each (tag, &animation->tags)
        vector_push(scope, &names, tag->name);
    fail_at(scope, ERROR_BAD_VALUE, asker, "\"%s\" has no tag \"%s\".%s Its tags: %s.",
            animation->file->path, name, names_suggest(scope, &names, name),
            names_join(scope, &names));
}

static struct cel frame_at(struct animation *animation, int index) {
    struct cel *cel = &animation->frames.items[index];
    if (!cel->image)
        cel->image = ase_draw(animation->scope, animation->document, (size_t)index);
    return *cel;
}

/* Going there and back shows each end once. */
static const struct tile *tile_of(struct animation *animation, const struct tag *tag) {
    if (tag->to == tag->from - 1)
        fail_at(animation->scope, ERROR_BAD_IMAGE, (struct place){.file = animation->file->path},
                "The sheet has none of the frames of the tag \"%s\". Export all the frames.",
                tag->name);
    if (tag->from < 0 || tag->from > tag->to || (size_t)tag->to >= animation->frames.count)
        fail_at(animation->scope, ERROR_BAD_IMAGE, (struct place){.file = animation->file->path},
                "The tag \"%s\" runs from frame %d to %d, but the frames are 0 to %zu. Export all "
                "the frames.",
                tag->name, tag->from, tag->to, animation->frames.count - 1);
    int last = tag->to - tag->from;
    bool backward =
        tag->direction == DIRECTION_REVERSE || tag->direction == DIRECTION_PINGPONG_REVERSE;
    int count = tag->direction >= DIRECTION_PINGPONG ? max_int(2 * last, 1) : last + 1;
    struct cel *cels = NEW(animation->scope, struct cel, count);
    for (int i = 0; i < count; i++) {
        int step = i <= last ? i : 2 * last - i;
        cels[i] = frame_at(animation, backward ? tag->to - step : tag->from + step);
    }
    struct tile tile = {.width = animation->width,
                        .height = animation->height,
                        .cels = cels,
                        .cel_count = count,
                        .id = -1};
    return scope_copy(animation->scope, &tile, sizeof tile);
}

const struct tile *animation_play(struct animation *animation, const char *tag,
                                  struct place asker) {
    struct tag *played = tag ? find_tag(animation, tag, asker) : &animation->whole;
    if (!played->tile)
        played->tile = tile_of(animation, played);
    return played->tile;
}
