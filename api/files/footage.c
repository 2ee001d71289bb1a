#include "api/files/footage_formats.h"

#include "api/files/bytes.h"
#include "api/files/image.h"
#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/paint/blend.h"

static const struct {
    const char *name;
    void (*list)(const struct decoding *, struct footage *);
    double tick;
} formats[] = {
    {"PNG", png_list_frames, 0},
    {"GIF", gif_list_frames, 0.01},
    {"WebP", webp_list_frames, 0.001},
};

void footage_add(const struct decoding *job, struct footage *footage, struct patch patch) {
    limit_check(job->scope, LIMIT_FRAMES, (double)footage->frames.count + 1,
                (struct place){.file = job->file->path});
    vector_push(job->scope, &footage->frames, patch);
}

static const struct image *decode_still(const struct decoding *job, const struct footage *footage,
                                        const struct patch *patch) {
    (void)patch;
    return image_decode(job->scope, footage->file);
}

static void list_still(const struct decoding *job, struct footage *footage) {
    const struct image *image = image_decode(job->scratch, job->file);
    footage->width = image->width;
    footage->height = image->height;
    footage->decode = decode_still;
    footage_add(job, footage, (struct patch){.area = image_rect(image)});
}

const struct footage *footage_read(struct scope *scope, const struct file *file) {
    struct footage *footage = NEW(scope, struct footage, 1);
    *footage = (struct footage){file, image_format_name(file->bytes)};
    void (*list)(const struct decoding *, struct footage *) = list_still;
    for (size_t i = 0; footage->format && i < COUNT(formats); i++)
        if (strcmp(footage->format, formats[i].name) == 0) {
            list = formats[i].list;
            footage->tick = formats[i].tick;
        }
    struct decoding job = {scope, scope_create_child(scope), file, footage->format};
    list(&job, footage);
    if (!footage->frames.count)
        decoding_fail(&job, "it has no frame");
    decoding_check_size(&job, footage->width, footage->height);
    struct rect canvas = {0, 0, footage->width, footage->height};
    vector_each (patch, &footage->frames)
        if (rect_is_empty(patch->area) ||
            rect_area(rect_intersect(patch->area, canvas)) != rect_area(patch->area))
            decoding_fail(&job, "a frame is empty, or leaves the canvas");
    limit_check(scope, LIMIT_WORK, (double)(rect_area(canvas) * footage->frames.count),
                (struct place){.file = file->path});
    scope_destroy(job.scratch);
    return footage;
}

double footage_duration(const struct footage *footage) {
    double duration = 0;
    vector_each (patch, &footage->frames)
        duration += patch->delay;
    return footage->frames.count > 1 ? duration : 0;
}

struct player player_create(struct scope *scope, const struct footage *footage) {
    struct player player = {footage, image_create(scope, footage->width, footage->height)};
    vector_each (patch, &footage->frames)
        if (patch->disposal == DISPOSAL_RESTORE && !player.saved)
            player.saved = image_create(scope, footage->width, footage->height);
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
    const struct footage *footage = player->footage;
    if (player->shown == footage->frames.count)
        return;
    const struct patch *patch = &footage->frames.items[player->shown];
    if (player->shown++ && patch[-1].disposal != DISPOSAL_KEEP)
        copy_area(player->canvas, patch[-1].disposal == DISPOSAL_RESTORE ? player->saved : NULL,
                  patch[-1].area);
    if (patch->disposal == DISPOSAL_RESTORE)
        copy_area(player->saved, player->canvas, patch->area);
    struct decoding job = {scope, scope, footage->file, footage->format};
    draw_patch(player->canvas, patch, footage->decode(&job, footage, patch));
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
