#include "render/paint/canvas.h"

#include "render/base/parallel.h"
#include "render/paint/blend.h"
#include "render/paint/modes.h"

#include <string.h>

struct layout layout_create(struct scope *scope, const struct stamps *stamps,
                            const struct projection *projection, struct rect area) {
    struct rect *bounds = scope_reserve(scope, stamps->count, sizeof *bounds);
    for (size_t i = 0; i < stamps->count; i++)
        bounds[i] = stamp_bounds(&stamps->items[i], projection);
    return (struct layout){stamps->items, *projection, bounds,
                           bins_create(scope, bounds, stamps->count, area, BIN_SIZE)};
}

struct canvas canvas_create(struct scope *scope, struct rect rect, bool with_water) {
    size_t area = rect_area(rect);
    return (struct canvas){
        .rect = rect,
        .over = scope_reserve(scope, area, sizeof(pixel)),
        .under = with_water ? scope_reserve(scope, area, sizeof(pixel)) : NULL,
        .body = with_water ? scope_reserve(scope, area, 1) : NULL,
    };
}

void canvas_clear(const struct canvas *canvas, struct rect area, pixel background) {
    size_t width = (size_t)area.width;
    for (int y = area.y; y < area.y + area.height; y++) {
        size_t at = rect_index(canvas->rect, area.x, y);
        fill_row(canvas->over + at, background, width);
        if (canvas->body) {
            memset(canvas->under + at, 0, width * sizeof(pixel));
            memset(canvas->body + at, 0, width);
        }
    }
}

/* Light and shade fall on the water and on what lies over it alike, and hide neither. */
static void paint_in_mode(const struct canvas *canvas, size_t at, const struct item *item,
                          const pixel *row, int count) {
    enum blend_mode mode = item->mode;
    for (int i = 0; i < count; i++, at++) {
        if (canvas->body && canvas->body[at] & BODY_NUMBER) {
            canvas->under[at] = recolor_in_mode(mode, row[i], canvas->under[at], item->opacity);
            canvas->over[at] = recolor_in_mode(mode, row[i], canvas->over[at], item->opacity);
        } else {
            canvas->over[at] = blend_in_mode(mode, row[i], canvas->over[at], item->opacity);
        }
    }
}

static pixel on_white(pixel color) {
    return with_alpha(blend_over(color, PIXEL_WHITE), alpha_of(color));
}

static void paint_art(const struct canvas *canvas, size_t at, const struct stamp *stamp,
                      const pixel *row, int count) {
    pixel tinted[BIN_SIZE];
    if (stamp->item.tint != PIXEL_WHITE) {
        for (int i = 0; i < count; i++)
            tinted[i] = blend_tint(stamp->item.tints_on_white ? on_white(row[i]) : row[i],
                                   stamp->item.tint);
        row = tinted;
    }
    if (stamp->behind && canvas->body) {
        for (int i = 0; i < count; i++)
            tinted[i] = stamp->behind[canvas->body[at + i]] ? 0 : row[i];
        row = tinted;
    }
    if (stamp->item.mode != BLEND_NORMAL) {
        paint_in_mode(canvas, at, &stamp->item, row, count);
        return;
    }
    blend_row(canvas->over + at, row, count);
    if (!canvas->body || stamp->role != ROLE_GROUND)
        return;
    uint8_t *restrict body = canvas->body + at;
    for (int i = 0; i < count; i++)
        body[i] |= (uint8_t)(row[i] >> 24 & BODY_BURIED);
}

static void flood_pixel(const struct canvas *canvas, size_t at, const struct stamp *stamp,
                        int coverage) {
    pixel bed = blend_over(canvas->over[at], canvas->under[at]);
    canvas->under[at] = blend_over(blend_over(stamp->item.tint, bed), PLAIN_WATER);
    canvas->over[at] =
        coverage == 255 ? 0 : with_alpha(bed, scale_byte(alpha_of(bed), 255 - coverage));
    canvas->body[at] = stamp->body;
}

/* Says whether it left nothing but open water. */
static bool paint_water(const struct canvas *canvas, size_t at, const struct stamp *stamp,
                        const pixel *row, int count) {
    pixel *over = canvas->over + at, *under = canvas->under + at;
    uint8_t *bodies = canvas->body + at;
    const uint8_t body = stamp->body;
    int i = 0;
    /* Opaque art that turns wholly into water, as most does, goes four pixels at a time. */
    for (const int end = stamp->item.tint ? 0 : count; i + 4 <= end; i += 4) {
        const four_pixels art = *(four_pixels *)(over + i);
        if (any_bit(~(art & *(const four_pixels *)(row + i)) >> 24))
            break;
        *(four_pixels *)(under + i) = art;
        *(four_pixels *)(over + i) = (four_pixels){0};
        memset(bodies + i, body, 4);
    }
    bool is_open = !stamp->item.tint;
    for (; i < count; i++) {
        is_open &= alpha_of(row[i]) == 255;
        if (alpha_of(row[i]))
            flood_pixel(canvas, at + i, stamp, alpha_of(row[i]));
    }
    return is_open;
}

static const pixel *within_reach(const struct stamp *stamp, const struct projection *projection,
                                 int x, int y, const pixel *row, int count, pixel *scratch) {
    int map_y = min_int((int)((y + 0.5) / projection->density), projection->map_height - 1);
    const uint8_t *reach = stamp->reach + (size_t)map_y * (size_t)projection->map_width;
    for (int i = 0; i < count; i++)
        scratch[i] =
            reach[min_int((int)((x + i + 0.5) / projection->density), projection->map_width - 1)]
                ? row[i]
                : 0;
    return scratch;
}

/* Whether painting it is blending alone. */
static bool is_plain(const struct canvas *canvas, const struct stamp *stamp) {
    return !stamp->body && !stamp->reach && stamp->item.tint == PIXEL_WHITE &&
           stamp->item.mode == BLEND_NORMAL &&
           !(canvas->body && (stamp->behind || stamp->role == ROLE_GROUND));
}

/* `area` is no wider than a bin. Says whether all of it is now open water. */
static bool paint_cel(const struct canvas *canvas, struct rect area, const struct stamp *stamp,
                      const struct cel *cel, const struct projection *projection) {
    struct cel_sampler sampler = sampler_create(stamp, cel, projection);
    const size_t asked = rect_area(area);
    area = rect_intersect(area, sampler.bounds);
    if (rect_is_empty(area))
        return false;
    pixel scratch[BIN_SIZE];
    const size_t stride = (size_t)canvas->rect.width;
    size_t at = rect_index(canvas->rect, area.x, area.y);
    if (sampler.top && is_plain(canvas, stamp)) {
        pixel *bottom = canvas->over + at;
        const pixel *top = sampler_row(&sampler, area.x, area.y, area.width, scratch);
        for (int row = 0; row < area.height; row++)
            blend_row(bottom + row * stride, top + row * sampler.stride, area.width);
        return false;
    }
    bool is_open = stamp->body && rect_area(area) == asked;
    for (int y = area.y; y < area.y + area.height; y++, at += stride) {
        const pixel *row = sampler_row(&sampler, area.x, y, area.width, scratch);
        if (stamp->reach)
            row = within_reach(stamp, projection, area.x, y, row, area.width, scratch);
        if (stamp->body)
            is_open &= paint_water(canvas, at, stamp, row, area.width);
        else
            paint_art(canvas, at, stamp, row, area.width);
    }
    return is_open;
}

/* The cel that the last animated tile showed, since the next is often the same. */
struct showing {
    const struct clock *clock;
    const struct tile *tile;
    const struct cel *cel;
};

static void paint_stamp(const struct canvas *canvas, struct rect area, const struct stamp *stamp,
                        const struct projection *projection, struct showing *showing) {
    const struct tile *tile = stamp->item.tile;
    if (stamp->body && !canvas->body)
        return;
    const struct cel *cel = tile->cels, *end = cel + (stamp->body ? tile->cel_count : 1);
    if (showing->clock && tile->cel_count > 1) {
        if (tile != showing->tile)
            *showing = (struct showing){showing->clock, tile, tile_cel(tile, *showing->clock)};
        cel = showing->cel;
        end = cel + 1;
    }
    /* Once all is water, the other cels have none to add. */
    while (cel < end && !paint_cel(canvas, area, stamp, cel, projection))
        cel++;
}

WIDE_LOOPS void canvas_paint(const struct canvas *canvas, struct rect area,
                             const struct layout *layout, const struct clock *clock) {
    struct rect cells = cells_touching(layout->bins.area, BIN_SIZE, area);
    struct showing showing = {clock};
    rect_each (column, row, cells) {
        struct bin bin = bins_get(&layout->bins, column, row, area);
        for (const uint32_t *entry = bin.first; entry < bin.end; entry++) {
            struct rect part = rect_intersect(bin.part, layout->bounds[*entry]);
            if (!rect_is_empty(part))
                paint_stamp(canvas, part, &layout->stamps[*entry], &layout->projection, &showing);
        }
    }
}

struct filling {
    const struct canvas *canvas;
    const struct layout *layout;
    pixel background;
};

static void fill_band(void *context, struct rect band) {
    const struct filling *filling = context;
    canvas_clear(filling->canvas, band, filling->background);
    canvas_paint(filling->canvas, band, filling->layout, NULL);
}

void canvas_fill(const struct canvas *canvas, const struct layout *layout, pixel background) {
    parallel_bands(canvas->rect, fill_band, &(struct filling){canvas, layout, background});
}
