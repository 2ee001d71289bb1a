#include "api/files/clip_formats.h"

#include "api/files/bytes.h"
#include "api/files/image.h"
#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/paint/blend.h"

static const struct {
    const char *name;
    void (*list)(const struct decoding *, struct clip *);
    double tick;
} formats[] = {
    {"PNG", png_list_frames, 0},
    {"GIF", gif_list_frames, 0.01},
    {"WebP", webp_list_frames, 0.001},
};

void clip_add(const struct decoding *job, struct clip *clip, struct patch patch) {
    limit_check(job->scope, LIMIT_FRAMES, (double)clip->frames.count + 1,
                (struct place){.file = job->file->path});
    vector_push(job->scope, &clip->frames, patch);
}

static const struct image *decode_still(const struct decoding *job, const struct clip *clip,
                                        const struct patch *patch) {
    (void)patch;
    return image_decode(job->scope, clip->file);
}

static void list_still(const struct decoding *job, struct clip *clip) {
    const struct image *image = image_decode(job->scratch, job->file);
    clip->width = image->width;
    clip->height = image->height;
    clip->decode = decode_still;
    clip_add(job, clip, (struct patch){.area = image_rect(image)});
}

const struct clip *clip_read(struct scope *scope, const struct file *file) {
    struct clip *clip = NEW(scope, struct clip, 1);
    *clip = (struct clip){file, image_format_name(file->bytes)};
    void (*list)(const struct decoding *, struct clip *) = list_still;
    for (size_t i = 0; clip->format && i < COUNT(formats); i++)
        if (strcmp(clip->format, formats[i].name) == 0) {
            list = formats[i].list;
            clip->tick = formats[i].tick;
        }
    struct decoding job = {scope, scope_create_child(scope), file, clip->format};
    list(&job, clip);
    if (!clip->frames.count)
        decoding_fail(&job, "it has no frame");
    decoding_check_size(&job, clip->width, clip->height);
    struct rect canvas = {0, 0, clip->width, clip->height};
    vector_each (patch, &clip->frames)
        if (rect_is_empty(patch->area) ||
            rect_area(rect_intersect(patch->area, canvas)) != rect_area(patch->area))
            decoding_fail(&job, "a frame is empty, or leaves the canvas");
    limit_check(scope, LIMIT_WORK, (double)(rect_area(canvas) * clip->frames.count),
                (struct place){.file = file->path});
    scope_destroy(job.scratch);
    return clip;
}

double clip_duration(const struct clip *clip) {
    double duration = 0;
    vector_each (patch, &clip->frames)
        duration += patch->delay;
    return clip->frames.count > 1 ? duration : 0;
}

struct player player_create(struct scope *scope, const struct clip *clip) {
    struct player player = {clip, image_create(scope, clip->width, clip->height)};
    vector_each (patch, &clip->frames)
        if (patch->disposal == DISPOSAL_RESTORE && !player.saved)
            player.saved = image_create(scope, clip->width, clip->height);
    return player;
}

/* Clears the area if `source` is NULL. */
static void copy_area(struct image *target, const struct image *source, struct rect area) {
    for (int y = area.y; y < area.y + area.height; y++)
        if (source)
            memcpy(image_at(target, area.x, y), image_at(source, area.x, y),
                   area.width * sizeof(pixel));
        else
            fill_row(image_at(target, area.x, y), 0, (size_t)area.width);
}

static void draw_patch(struct image *canvas, const struct patch *patch, const struct image *image) {
    struct rect area = patch->area;
    for (int y = 0; y < area.height; y++) {
        const pixel *row =
            image_at(image, image->width - area.width, image->height - area.height + y);
        pixel *target = image_at(canvas, area.x, area.y + y);
        if (patch->blends)
            blend_row(target, row, area.width);
        else
            memcpy(target, row, area.width * sizeof *row);
    }
}

static void advance(struct scope *scope, void *context) {
    struct player *player = context;
    const struct clip *clip = player->clip;
    if (player->shown == clip->frames.count)
        return;
    const struct patch *patch = &clip->frames.items[player->shown];
    if (player->shown++ && patch[-1].disposal != DISPOSAL_KEEP)
        copy_area(player->canvas, patch[-1].disposal == DISPOSAL_RESTORE ? player->saved : NULL,
                  patch[-1].area);
    if (patch->disposal == DISPOSAL_RESTORE)
        copy_area(player->saved, player->canvas, patch->area);
    struct decoding job = {scope, scope, clip->file, clip->format};
    draw_patch(player->canvas, patch, clip->decode(&job, clip, patch));
}

/* A task must not fail, so it has a scope of its own to fail in. */
static void try_to_advance(void *players, int index) {
    struct player *player = (struct player *)players + index;
    struct scope *scope = scope_create();
    player->failed = !scope_try(scope, advance, player, &player->error);
    scope_destroy(scope);
}

void players_advance(struct scope *scope, struct player *players, int count) {
    parallel_for(count, try_to_advance, players);
    for (int i = 0; i < count; i++)
        if (players[i].failed)
            fail_with(scope, &players[i].error);
}
