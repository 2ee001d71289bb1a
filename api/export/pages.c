#include "api/export/pages.h"

#include "render/base/parallel.h"
#include "render/base/table.h"
#include "render/paint/blend.h"

#include <isa-l/crc64.h>
#include <string.h>

/* shaders/targets/shared/pages.glsl has these too. */
enum {
    LARGEST_PAGE = 1024,
    SMALLEST_PAGE = 256,
    INDEX_WIDTH = 2048,
    ANIMATED = 1 << 23, /* marks an entry that points to a list of entries, one for each frame */
};

enum {
    BLOCK_PIXELS = BLOCK_SIZE * BLOCK_SIZE,
    STRIP_ROWS = 32,
    STRIP_HEIGHT = STRIP_ROWS * BLOCK_SIZE,
    READ_REACH = 128, /* in map pixels: how far from the water an effect may read a plane */
    UNCHANGED = -1,   /* in place of an entry: the block is as its still page has it */
};

/* All that is kept of a block's pixels, so that the export's own planes are never whole. */
struct summary {
    uint64_t hash;
    uint32_t shown; /* in the mask, a bit for each body; in any other plane, 1 unless it is blank */
};

struct cutter {
    struct scope *scope;
    const struct prepared_scene *prepared;
    struct pages pages;
    int frames, most_pages;
    bool *repeats;       /* for each frame, whether it is as the one before */
    struct table blocks; /* the motion pages' blocks by their hash, each with its entry plus 1 */
    int block_count;
    struct {
        struct summary *still; /* for each block */
        uint32_t *shown;       /* for each block, in any frame */
        struct blocks needed;  /* where its pixels matter */
        int **tracks;          /* for each block that changes, an entry for each frame */
    } planes[EXPORT_PLANE_COUNT];
};

static noreturn void refuse(const struct cutter *cutter) {
    fail_at(cutter->scope, ERROR_TOO_LARGE, (struct place){.pointer = "/output"},
            "The export would need more than %d pages or %d entries in their index. Use a smaller "
            "output.region, fewer frames or fewer moving sprites.",
            cutter->most_pages, ANIMATED);
}

static uint64_t hash_of(const void *data, size_t size) {
    return crc64_ecma_refl(0, data, size);
}

static int entry_of(size_t page, int x, int y) {
    return (int)page << 12 | y / BLOCK_SIZE << 6 | x / BLOCK_SIZE;
}

static struct rect block_at(const struct cutter *cutter, int column, int row) {
    const struct rect window = cutter->prepared->window;
    return rect_intersect(window,
                          (struct rect){window.x + column * BLOCK_SIZE, window.y + row * BLOCK_SIZE,
                                        BLOCK_SIZE, BLOCK_SIZE});
}

/* Copies an area of a canvas to the top left of a place in an image. */
static void copy_area(const struct image *image, int x, int y, struct canvas from,
                      struct rect area) {
    for (int row = 0; row < area.height; row++) {
        pixel *to = image_at(image, x, y + row);
        const pixel *pixels = from.over + rect_index(from.rect, area.x, area.y + row);
        if (area.width == BLOCK_SIZE) /* which needs no call */
            memcpy(to, pixels, BLOCK_SIZE * sizeof(pixel));
        else
            memcpy(to, pixels, area.width * sizeof(pixel));
    }
}

WIDE_LOOPS static struct summary summarize(int plane, struct canvas canvas, struct rect area) {
    pixel block[BLOCK_PIXELS], blank = picture_blank(plane), others = 0;
    fill_row(block, blank, BLOCK_PIXELS);
    if (canvas.over)
        copy_area(&(struct image){BLOCK_SIZE, BLOCK_SIZE, block}, 0, 0, canvas, area);
    for (int i = 0; i < BLOCK_PIXELS; i++)
        others |= block[i] ^ blank;
    uint32_t shown = plane != EXPORT_MASK && others;
    for (int i = 0; plane == EXPORT_MASK && others && i < BLOCK_PIXELS; i++)
        shown |= block[i] ? 1U << (channel_of(block[i], 0) - 1) : 0;
    return (struct summary){hash_of(block, sizeof block), shown};
}

static void summarize_still(void *context, int band) {
    const struct cutter *cutter = context;
    const struct prepared_scene *prepared = cutter->prepared;
    struct scope *scratch = scope_create();
    const struct pictures own =
        pictures_still(scratch, prepared, rect_band(prepared->window, BIN_SIZE, band));
    const struct rect blocks = cells_touching(prepared->window, BLOCK_SIZE, own.rect);
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++) {
        if (cutter->pages.numbers[plane] < 0)
            continue;
        const struct canvas canvas = picture_still(prepared, &own, plane);
        rect_each (column, row, blocks) {
            size_t block = rect_index(cutter->pages.grid, column, row);
            struct summary summary = summarize(plane, canvas, block_at(cutter, column, row));
            cutter->planes[plane].still[block] = summary;
            cutter->planes[plane].shown[block] = summary.shown;
        }
    }
    scope_destroy(scratch);
}

static void add_page(struct cutter *cutter, struct page page) {
    struct pages *pages = &cutter->pages;
    if (pages->list.count == (size_t)cutter->most_pages)
        refuse(cutter);
    vector_push(cutter->scope, &pages->list, page);
}

/* Equal blocks share a place in the motion pages. */
static int place_block(struct cutter *cutter, uint64_t hash, struct canvas from, struct rect area) {
    const int *known = table_get(&cutter->blocks, hash);
    if (known)
        return *known;
    const struct pages *pages = &cutter->pages;
    int columns = pages->width / BLOCK_SIZE,
        slot = cutter->block_count++ % (columns * pages->height / BLOCK_SIZE);
    if (!slot)
        add_page(cutter,
                 (struct page){MOTION_PAGE, (int)pages->list.count,
                               .image = image_create(cutter->scope, pages->width, pages->height)});
    int x = slot % columns * BLOCK_SIZE, y = slot / columns * BLOCK_SIZE;
    copy_area(pages->list.items[pages->list.count - 1].image, x, y, from, area);
    int entry = entry_of(pages->list.count - 1, x, y);
    table_set(&cutter->blocks, hash, scope_copy(cutter->scope, &entry, sizeof entry));
    return entry;
}

/* A block that is not as its still page has it. */
struct change {
    int plane, column;
    uint64_t hash;
};

VECTOR_TYPE(changes, struct change);

/* Some rows of blocks in one frame, which the cores paint and compare side by side. */
struct strip {
    const struct cutter *cutter;
    struct frame_state state;
    struct pictures pictures;
    int first_row;
    struct changes changes[STRIP_ROWS];
};

static struct canvas canvas_of(const struct strip *strip, int plane) {
    return (struct canvas){strip->pictures.rect, strip->pictures.planes[plane]};
}

static void find_changes(void *context, int index) {
    struct strip *strip = context;
    const struct cutter *cutter = strip->cutter;
    const int row = strip->first_row + index;
    pictures_paint_live(cutter->prepared, &strip->state, &strip->pictures, row);
    strip->changes[index].count = 0;
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++) {
        const struct blocks *live = picture_live_blocks(cutter->prepared, plane);
        if (!live->any || !strip->pictures.planes[plane])
            continue;
        for (int column = 0; column < live->grid.width; column++) {
            size_t block = rect_index(live->grid, column, row);
            if (!live->marks[block] || !cutter->planes[plane].needed.marks[block])
                continue;
            struct summary now =
                summarize(plane, canvas_of(strip, plane), block_at(cutter, column, row));
            cutter->planes[plane].shown[block] |= now.shown;
            if (now.hash != cutter->planes[plane].still[block].hash)
                vector_push(cutter->scope, &strip->changes[index], {plane, column, now.hash});
        }
    }
}

static void record_strip(struct cutter *cutter, struct strip *strip, struct rect area) {
    const struct rect blocks = cells_touching(cutter->prepared->window, BLOCK_SIZE, area);
    strip->pictures.rect = area;
    strip->first_row = blocks.y;
    parallel_for(blocks.height, find_changes, strip);
    for (int row = blocks.y; row < blocks.y + blocks.height; row++)
        vector_each (change, &strip->changes[row - blocks.y]) {
            int **track = cutter->planes[change->plane].tracks +
                          rect_index(cutter->pages.grid, change->column, row);
            if (!*track)
                *track = memset(NEW(cutter->scope, int, cutter->frames), UNCHANGED,
                                cutter->frames * sizeof(int));
            (*track)[strip->state.frame] =
                place_block(cutter, change->hash, canvas_of(strip, change->plane),
                            block_at(cutter, change->column, row));
        }
}

static bool repeats_last_frame(const struct prepared_scene *prepared, int frame) {
    return !prepared->sprites_move && !tiles_have_moved(prepared, frame, frame - 1);
}

static void record_motion(struct cutter *cutter) {
    const struct prepared_scene *prepared = cutter->prepared;
    const struct rect window = prepared->window;
    struct strip strip = {cutter};
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++)
        if (plane < EXPORT_FIRST_PLANE || prepared->planes[plane - EXPORT_FIRST_PLANE])
            strip.pictures.planes[plane] =
                scope_reserve(cutter->scope, (size_t)window.width * STRIP_HEIGHT, sizeof(pixel));
    for (int frame = 0; frame < cutter->frames; frame++) {
        cutter->repeats[frame] = repeats_last_frame(prepared, frame);
        if (cutter->repeats[frame])
            continue;
        struct scope *scratch = scope_create_child(cutter->scope);
        strip.state = frame_state_create(scratch, prepared, frame);
        for (int band = 0; band < divide_up(window.height, STRIP_HEIGHT); band++)
            record_strip(cutter, &strip, rect_band(window, STRIP_HEIGHT, band));
        scope_destroy(scratch);
    }
}

/* Marks the `reach` places that follow each mark of a line. `stride` may be negative. */
static void spread(uint8_t *marks, int count, ptrdiff_t stride, int reach) {
    for (int i = 0, left = -1; i < count; i++) {
        left = marks[i * stride] ? reach : left - 1;
        marks[i * stride] = left >= 0;
    }
}

static struct blocks find_needed(const struct cutter *cutter, int plane) {
    const struct prepared_scene *prepared = cutter->prepared;
    struct blocks needed = blocks_create(cutter->scope, prepared->window);
    /* Water that tiles reads across the window. */
    bool is_all = plane < EXPORT_FIRST_PLANE || prepared->scene->output.tileable;
    const struct rect grid = needed.grid;
    for (size_t block = 0; block < rect_area(grid); block++)
        needed.marks[block] =
            is_all || cutter->planes[EXPORT_MASK].shown[block] || prepared->live.marks[block];
    int reach = ceil_int(READ_REACH * prepared->camera.projection.density / BLOCK_SIZE);
    /* Anything above may be mirrored. */
    int upwards = plane == EXPORT_FIRST_PLANE + PLANE_SCENERY ? grid.height : reach;
    for (int row = 0; row < grid.height; row++) {
        spread(needed.marks + rect_index(grid, 0, row), grid.width, 1, reach);
        spread(needed.marks + rect_index(grid, grid.width - 1, row), grid.width, -1, reach);
    }
    for (int column = 0; column < grid.width; column++) {
        spread(needed.marks + column, grid.height, grid.width, reach);
        spread(needed.marks + rect_index(grid, column, grid.height - 1), grid.height, -grid.width,
               upwards);
    }
    return needed;
}

static bool is_page_needed(const struct cutter *cutter, int plane, struct rect area) {
    const struct rect blocks = cells_touching(cutter->prepared->window, BLOCK_SIZE, area);
    rect_each (column, row, blocks) {
        size_t block = rect_index(cutter->pages.grid, column, row);
        if (cutter->planes[plane].needed.marks[block] && cutter->planes[plane].still[block].shown)
            return true;
    }
    return false;
}

/* Adds a plane's pages, and points its part of the index at them. */
static void add_still_pages(struct cutter *cutter, int plane, int blank_entry, int *entries) {
    const struct pages *pages = &cutter->pages;
    const struct rect window = cutter->prepared->window;
    for (int y = 0; y < window.height; y += pages->height)
        for (int x = 0; x < window.width; x += pages->width) {
            struct rect area = rect_intersect(
                window, (struct rect){window.x + x, window.y + y, pages->width, pages->height});
            bool is_needed = is_page_needed(cutter, plane, area);
            if (is_needed)
                add_page(cutter, (struct page){plane, x, y});
            const struct rect blocks = cells_touching(window, BLOCK_SIZE, area);
            rect_each (column, row, blocks)
                entries[rect_index(pages->grid, column, row)] =
                    is_needed ? entry_of(pages->list.count - 1, column * BLOCK_SIZE - x,
                                         row * BLOCK_SIZE - y)
                              : blank_entry;
        }
}

struct entries {
    int *items;
    size_t count, capacity;
};

/* Appends each different track, and points the blocks that change at theirs. */
static void add_tracks(struct cutter *cutter, int plane, struct entries *entries,
                       struct table *known) {
    size_t count = rect_area(cutter->pages.grid),
           first = count * (size_t)cutter->pages.numbers[plane];
    for (size_t block = 0; block < count; block++) {
        int *track = cutter->planes[plane].tracks[block];
        if (!track)
            continue;
        for (int frame = 0; frame < cutter->frames; frame++)
            if (frame && cutter->repeats[frame])
                track[frame] = track[frame - 1];
            else if (track[frame] == UNCHANGED)
                track[frame] = entries->items[first + block];
        uint64_t hash = hash_of(track, cutter->frames * sizeof *track);
        if (!table_get(known, hash)) {
            table_set(known, hash,
                      scope_copy(cutter->scope, &(int){(int)entries->count}, sizeof(int)));
            for (int frame = 0; frame < cutter->frames; frame++)
                vector_push(cutter->scope, entries, track[frame]);
        }
        if (entries->count > ANIMATED)
            refuse(cutter);
        entries->items[first + block] = ANIMATED + *(const int *)table_get(known, hash);
    }
}

static void write_index(struct cutter *cutter, int plane_count) {
    struct pages *pages = &cutter->pages;
    int blanks[EXPORT_PLANE_COUNT];
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++) {
        pixel block[BLOCK_PIXELS];
        fill_row(block, picture_blank(plane), BLOCK_PIXELS);
        const struct canvas blank = {{0, 0, BLOCK_SIZE, BLOCK_SIZE}, block};
        blanks[plane] = place_block(cutter, hash_of(block, sizeof block), blank, blank.rect);
    }
    size_t count = rect_area(pages->grid);
    struct entries entries = {0};
    for (size_t i = 0; i < count * plane_count; i++)
        vector_push(cutter->scope, &entries, 0);
    struct table tracks = {.scope = cutter->scope};
    for (int i = 1; i <= EXPORT_PLANE_COUNT; i++) {
        int plane = (EXPORT_MAP + i) % EXPORT_PLANE_COUNT; /* ends with the map */
        if (pages->numbers[plane] < 0)
            continue;
        add_still_pages(cutter, plane, blanks[plane],
                        entries.items + count * pages->numbers[plane]);
        add_tracks(cutter, plane, &entries, &tracks);
    }
    pages->index =
        image_create(cutter->scope, INDEX_WIDTH, divide_up((int)entries.count, INDEX_WIDTH));
    for (size_t i = 0; i < entries.count; i++)
        pages->index->pixels[i] = PIXEL_BLACK | (pixel)entries.items[i];
}

/* Runs of marked blocks, each joined to an equal run in the row above. */
static struct rects rects_of(const struct cutter *cutter, const uint32_t *marks, uint32_t bit) {
    const struct rect grid = cutter->pages.grid, window = cutter->prepared->window;
    struct rects rects = {0};
    size_t *above = NEW(cutter->scope, size_t, grid.width); /* by first column, plus 1 */
    rect_each (column, row, grid) {
        int first = column;
        while (column < grid.width && marks[rect_index(grid, column, row)] & bit)
            column++;
        if (column == first)
            continue;
        struct rect run =
            rect_union(block_at(cutter, first, row), block_at(cutter, column - 1, row));
        run = (struct rect){run.x - window.x, run.y - window.y, run.width, run.height};
        struct rect *last = above[first] ? &rects.items[above[first] - 1] : NULL;
        if (last && last->width == run.width && last->y + last->height == run.y) {
            last->height += run.height;
        } else {
            vector_push(cutter->scope, &rects, run);
            above[first] = rects.count;
        }
    }
    return rects;
}

static const struct image *paint_page(struct scope *scope, const struct cutter *cutter,
                                      const struct page *page) {
    const struct rect window = cutter->prepared->window;
    struct image *image = image_create(scope, cutter->pages.width, cutter->pages.height);
    const struct rect area = rect_intersect(
        window, (struct rect){window.x + page->x, window.y + page->y, image->width, image->height});
    for (int y = 0; y < area.height; y += BIN_SIZE) {
        struct scope *scratch = scope_create();
        struct pictures own = {rect_band(area, BIN_SIZE, y / BIN_SIZE)};
        if (page->plane < EXPORT_FIRST_PLANE)
            own = pictures_still(scratch, cutter->prepared, own.rect);
        copy_area(image, 0, y, picture_still(cutter->prepared, &own, page->plane), own.rect);
        scope_destroy(scratch);
    }
    return image;
}

static void compress_page(void *context, int index) {
    const struct cutter *cutter = context;
    struct page *page = &cutter->pages.list.items[index];
    struct scope *scratch = scope_create();
    page->png =
        export_png(cutter->scope, page->image ? page->image : paint_page(scratch, cutter, page));
    scope_destroy(scratch);
}

/* The least that covers a side in as few pages as can be. */
static int page_side_for(int side) {
    int even = divide_up(side, divide_up(side, LARGEST_PAGE));
    return max_int(divide_up(even, BLOCK_SIZE) * BLOCK_SIZE, SMALLEST_PAGE);
}

struct pages pages_cut(struct scope *scope, const struct prepared_scene *prepared, int most_pages) {
    const struct rect window = prepared->window, grid = prepared->live.grid;
    const int frames = frames_to_render(&prepared->scene->output);
    struct cutter cutter = {
        scope,
        prepared,
        {page_side_for(window.width), page_side_for(window.height), .window = window, .grid = grid},
        frames,
        most_pages,
        NEW(scope, bool, frames),
        .blocks = {.scope = scope}};
    int count = 0;
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++)
        cutter.pages.numbers[plane] = picture_is_read(prepared, plane) ? count++ : -1;
    if (rect_area(grid) * count > ANIMATED)
        refuse(&cutter);
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++)
        if (cutter.pages.numbers[plane] >= 0) {
            cutter.planes[plane].still = NEW(scope, struct summary, rect_area(grid));
            cutter.planes[plane].shown = NEW(scope, uint32_t, rect_area(grid));
            cutter.planes[plane].tracks = NEW(scope, int *, rect_area(grid));
        }
    parallel_for(divide_up(window.height, BIN_SIZE), summarize_still, &cutter);
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++)
        if (cutter.pages.numbers[plane] >= 0)
            cutter.planes[plane].needed = find_needed(&cutter, plane);
    record_motion(&cutter);
    write_index(&cutter, count);
    for (size_t body = 0; body < prepared->scene->bodies.count; body++)
        cutter.pages.bodies[body] = rects_of(&cutter, cutter.planes[EXPORT_MASK].shown, 1U << body);
    cutter.pages.over = rects_of(&cutter, cutter.planes[EXPORT_OVER].shown, 1);
    parallel_for((int)cutter.pages.list.count, compress_page, &cutter);
    return cutter.pages;
}
