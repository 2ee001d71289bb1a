/*
 * Each crop is a row of three panels. If they leave something out, a map of the whole follows, with
 * the crops outlined. A picture that is too heavy gives up frames, and then crops.
 */
#include "api/diff/crop.h"

#include "api/output/attempt.h"
#include "api/output/formats.h"
#include "render/base/limits.h"

#include <string.h>

enum {
    PANELS = 3,
    GAP = 4,
    OVERVIEW_SIDE = 256,
    MOST_BYTES = 1000000,
};

#define CHANGED_COLOR rgba(255, 0, 64, 255)
#define IGNORED_COLOR rgba(255, 200, 0, 255)
#define OUTLINE_COLOR rgba(0, 96, 255, 255)

struct picture {
    const struct comparison *comparison;
    const struct clip *longer;
    struct crops crops;
    int step; /* shows every this many frames, the worst among them */
};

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
                        size_t frame, struct rect area, struct image *target, int top) {
    size_t step = (size_t)area.width + GAP;
    rect_each (x, y, area) {
        const pixel *before = shown_at(&players[0], frame, x, y);
        const pixel *after = shown_at(&players[1], frame, x, y);
        pixel *at = image_at(target, x - area.x, top + y - area.y);
        at[0] = before ? *before : 0;
        at[step] = after ? *after : 0;
        at[2 * step] = difference_at(comparison, before, after, x, y);
    }
}

/* The renders' pixels to one of the overview's, along a side. */
static int overview_ratio(const struct crops *crops) {
    return divide_up(max_int(crops->whole.width, crops->whole.height), OVERVIEW_SIDE);
}

/* Empty if the first crop shows all. */
static struct rect overview_rect(const struct crops *crops) {
    int ratio = overview_ratio(crops);
    if (rect_area(crops->areas[0]) == rect_area(crops->whole))
        return (struct rect){0};
    return (struct rect){0, 0, divide_up(crops->whole.width, ratio),
                         divide_up(crops->whole.height, ratio)};
}

static void draw_overview(const struct crops *crops, const struct image *after,
                          struct image *target, int top) {
    const struct rect overview = overview_rect(crops);
    const int ratio = overview_ratio(crops);
    rect_each (x, y, overview)
        if (rect_holds(image_rect(after), x * ratio, y * ratio))
            *image_at(target, x, top + y) = faded(*image_at(after, x * ratio, y * ratio));
    rect_each (column, row, crops->grid) {
        if (!crops->changed[rect_index(crops->grid, column, row)])
            continue;
        struct rect cell = rect_intersect(
            overview, rect_scale((struct rect){column, row, 1, 1}, (double)crops->cell / ratio));
        rect_each (x, y, cell)
            *image_at(target, x, top + y) = CHANGED_COLOR;
    }
    for (int i = 0; i < crops->count; i++) {
        struct rect area = rect_intersect(overview, rect_scale(crops->areas[i], 1.0 / ratio));
        rect_each (x, y, area)
            if (!rect_holds(rect_grow(area, -1), x, y))
                *image_at(target, x, top + y) = OUTLINE_COLOR;
    }
}

static struct rect picture_rect(const struct crops *crops) {
    struct rect rect = overview_rect(crops);
    rect.height -= rect.height ? 0 : GAP;
    for (int i = 0; i < crops->count; i++) {
        rect.width = max_int(rect.width, PANELS * (crops->areas[i].width + GAP) - GAP);
        rect.height += crops->areas[i].height + GAP;
    }
    return rect;
}

/* One in which every pixel can change, and that lasts as long as `longer`. */
static struct sequence sequence_for(struct scope *scope, struct rect whole,
                                    const struct clip *longer, int frames) {
    struct span *spans = NEW(scope, struct span, (size_t)whole.height);
    size_t *row_starts = NEW(scope, size_t, (size_t)whole.height + 1);
    for (int y = 0; y < whole.height; y++) {
        spans[y] = (struct span){0, whole.width, rect_index(whole, 0, y)};
        row_starts[y + 1] = (size_t)y + 1;
    }
    double duration = clip_duration(longer);
    return (struct sequence){.width = whole.width,
                             .height = whole.height,
                             .zoom = 1,
                             .frame_count = frames,
                             .small = true,
                             .fps = duration > 0 ? clamp(frames / duration, 0.01, 1000) : 10,
                             .spans = spans,
                             .row_starts = row_starts,
                             .frame_size = rect_area(whole),
                             .changing = whole};
}

/* Gives up once it is past `most` bytes, with a guess at the size. */
static struct attempt_result encode(struct scope *scope, const struct picture *picture,
                                    size_t most) {
    const struct comparison *comparison = picture->comparison;
    const struct crops *crops = &picture->crops;
    const struct rect whole = picture_rect(crops);
    const int first = (int)comparison->worst_frame % picture->step,
              count = divide_up((int)picture->longer->frames.count - first, picture->step);
    struct scope *scratch = scope_create_child(scope);
    struct sequence sequence = sequence_for(scratch, whole, picture->longer, count);
    struct player players[] = {player_create(scratch, comparison->before),
                               player_create(scratch, comparison->after)};
    void *encoding = png_encoder.begin(scope, &sequence);
    pixel *frames[2] = {0}; /* the one before, and the one at hand */
    size_t size = 0;
    int done = 0;
    for (int played = 0; done < count && size <= most; done++) {
        for (; played <= first + done * picture->step; played++)
            players_advance(scratch, players, COUNT(players));
        struct image target = {whole.width, whole.height,
                               frames[0] ? frames[0] : NEW(scratch, pixel, sequence.frame_size)};
        int top = 0;
        for (int i = 0; i < crops->count; top += crops->areas[i++].height + GAP)
            draw_panels(comparison, players, (size_t)played - 1, crops->areas[i], &target, top);
        if (done == 0)
            draw_overview(crops, players[1].canvas, &target, top);
        else if (done == 1 && top < whole.height) /* it holds still, in both buffers */
            memcpy(image_at(&target, 0, top), frames[1] + rect_index(whole, 0, top),
                   (sequence.frame_size - rect_index(whole, 0, top)) * sizeof(pixel));
        frames[0] = frames[1];
        frames[1] = target.pixels;
        size = png_encoder.add(encoding, (struct frame_batch){done, 1, frames + 1});
    }
    struct attempt_result result = {.size = (double)size * count / done};
    if (size <= most)
        result.pieces = png_encoder.finish(encoding);
    scope_destroy(scratch);
    return result;
}

struct pieces comparison_picture(struct scope *scope, const struct comparison *comparison) {
    const struct clip *before = comparison->before, *after = comparison->after;
    const struct clip *longer = before->frames.count > after->frames.count ? before : after;
    const int frames = (int)longer->frames.count;
    const struct place place = {.file = after->file->path};
    const double width = max_int(before->width, after->width),
                 height = max_int(before->height, after->height);
    limit_check_size(scope, width, height, place);
    limit_check(scope, LIMIT_WORK, width * height * frames, place);

    struct picture picture = {comparison, longer, crops_find(scope, comparison), 1};
    for (;;) {
        bool is_least = picture.step == frames && picture.crops.count == 1;
        struct scope *attempt = scope_create_child(scope);
        struct attempt_result result = encode(attempt, &picture, is_least ? SIZE_MAX : MOST_BYTES);
        if (result.pieces.count) {
            limit_check(scope, LIMIT_RESULT, (double)pieces_size(result.pieces), place);
            return result.pieces;
        }
        scope_destroy(attempt);
        if (picture.step < frames)
            picture.step = (int)fmin(ceil(picture.step * result.size / MOST_BYTES), frames);
        else
            picture.crops.count--;
    }
}
