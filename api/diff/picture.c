#include "api/diff/compare.h"

#include "api/output/formats.h"
#include "render/base/limits.h"

enum {
    PANELS = 3,
    GAP = 4,
};

#define CHANGED_COLOR rgba(255, 0, 64, 255)
#define IGNORED_COLOR rgba(255, 200, 0, 255)

static pixel faded(pixel color) {
    int light = (channel_of(color, 0) + 2 * channel_of(color, 1) + channel_of(color, 2)) / 4;
    int grey = 255 - (255 - light) * alpha_of(color) / (255 * 3);
    return rgba(grey, grey, grey, 255);
}

/* NULL where the render has ended, in space or in time. */
static const pixel *shown_at(const struct player *player, size_t frame, int x, int y) {
    bool there = frame < player->shown && rect_holds(image_rect(player->canvas), x, y);
    return there ? image_at(player->canvas, x, y) : NULL;
}

static pixel difference_at(const struct comparison *comparison, const pixel *before,
                           const pixel *after, int x, int y) {
    if (!before || !after)
        return before || after ? CHANGED_COLOR : 0;
    if (*before == *after || !pixel_is_off(*before, *after, comparison->tolerance))
        return faded(*after);
    bool changed = comparison->marks[rect_index(comparison->shared, x, y)] & MARK_CHANGED;
    return changed ? CHANGED_COLOR : IGNORED_COLOR;
}

static void draw_panels(const struct comparison *comparison, const struct player *players,
                        size_t frame, struct rect panel, struct image *target) {
    size_t step = (size_t)panel.width + GAP;
    rect_each (x, y, panel) {
        const pixel *before = shown_at(&players[0], frame, x, y);
        const pixel *after = shown_at(&players[1], frame, x, y);
        pixel *at = image_at(target, x, y);
        at[0] = before ? *before : 0;
        at[step] = after ? *after : 0;
        at[2 * step] = difference_at(comparison, before, after, x, y);
    }
}

/* One in which every pixel can change, at the mean rate of `longer`. */
static struct sequence sequence_for(struct scope *scope, struct rect whole,
                                    const struct clip *longer) {
    struct span *spans = NEW(scope, struct span, (size_t)whole.height);
    size_t *row_starts = NEW(scope, size_t, (size_t)whole.height + 1);
    for (int y = 0; y < whole.height; y++) {
        spans[y] = (struct span){0, whole.width, rect_index(whole, 0, y)};
        row_starts[y + 1] = (size_t)y + 1;
    }
    double frames = (double)longer->frames.count, duration = clip_duration(longer);
    return (struct sequence){.width = whole.width,
                             .height = whole.height,
                             .zoom = 1,
                             .frame_count = (int)frames,
                             .fps = duration > 0 ? clamp(frames / duration, 0.01, 1000) : 10,
                             .spans = spans,
                             .row_starts = row_starts,
                             .frame_size = rect_area(whole),
                             .changing = whole};
}

struct pieces comparison_picture(struct scope *scope, const struct comparison *comparison) {
    const struct clip *before = comparison->before, *after = comparison->after;
    const struct clip *longer = before->frames.count > after->frames.count ? before : after;
    struct rect panel = {0, 0, max_int(before->width, after->width),
                         max_int(before->height, after->height)};
    struct rect whole = {0, 0, PANELS * (panel.width + GAP) - GAP, panel.height};
    struct place place = {.file = after->file->path};
    limit_check_size(scope, whole.width, whole.height, place);
    limit_check(scope, LIMIT_WORK, (double)(rect_area(whole) * longer->frames.count), place);

    struct scope *scratch = scope_create_child(scope);
    struct sequence sequence = sequence_for(scratch, whole, longer);
    struct player players[] = {player_create(scratch, before), player_create(scratch, after)};
    void *encoding = png_encoder.begin(scope, &sequence);
    pixel *frames[2] = {0}; /* the one before, and the one at hand */
    for (size_t frame = 0; frame < longer->frames.count; frame++) {
        pixel *spare = frames[0] ? frames[0] : NEW(scratch, pixel, sequence.frame_size);
        frames[0] = frames[1];
        frames[1] = spare;
        players_advance(scratch, players, COUNT(players));
        draw_panels(comparison, players, frame, panel,
                    &(struct image){whole.width, whole.height, spare});
        size_t size = png_encoder.add(encoding, (struct frame_batch){(int)frame, 1, frames + 1});
        limit_check(scope, LIMIT_RESULT, (double)size, place);
    }
    struct pieces pieces = png_encoder.finish(encoding);
    scope_destroy(scratch);
    return pieces;
}
