#include "render/find/fall_art.h"

#include "render/find/shades.h"
#include "render/find/words.h"

enum {
    SAMPLES_ACROSS = 8,
    FOAM = 200,  /* the least brightness */
    SHADOW = 50, /* the greatest; the walls of a cave are often dark blue */
    LEAST_CONTRAST = 6
};

static bool is_called_fall(const char *name) {
    return name_has_word(name, " cascade cascada cataract wasserfall ") ||
           (name_has_word(name, " fall falling ") && name_has_word(name, " water "));
}

/* A property's value may name the sound that plays there, so only names count. */
static bool marks_say_fall(const struct marks *marks) {
    vector_each (mark, marks)
        if (is_called_fall(mark->name))
            return true;
    return false;
}

bool layer_is_called_fall(const struct layer *layer) {
    return is_called_fall(layer->name) || marks_say_fall(&layer->marks);
}

static bool is_wet(pixel color) {
    return channel_of(color, 2) > channel_of(color, 0) + 20 && brightness(color) > SHADOW;
}

struct measured {
    struct fall_art art;
    bool streaked_across;
    const struct tile *mask; /* made when it is first needed */
};

static struct measured measure(const struct tile *tile) {
    const struct cel *cel = tile->cels;
    const int width = cel->source.width - 1, height = cel->source.height - 1;
    int seen = 0, blue = 0, foam = 0, across = 0, down = 0;
    pixel last_blue = 0; /* a hue is slow to work out */
    for (int i = 0; width > 0 && height > 0 && i < SAMPLES_ACROSS * SAMPLES_ACROSS; i++) {
        /* Each row is shifted a little, so that no streak lies between the samples. */
        int row = i / SAMPLES_ACROSS, column = i % SAMPLES_ACROSS * SAMPLES_ACROSS + row;
        int x = column * width / (SAMPLES_ACROSS * SAMPLES_ACROSS),
            y = row * height / SAMPLES_ACROSS;
        pixel color = cel_pixel(cel, x, y);
        if (alpha_of(color) < LEAST_ALPHA)
            continue;
        seen++;
        bool is_blue = color == last_blue || (is_wet(color) && looks_like_water(color));
        blue += is_blue;
        foam += !is_blue && brightness(color) >= FOAM;
        if (!is_blue)
            continue;
        last_blue = color;
        pixel right = cel_pixel(cel, x + 1, y), below = cel_pixel(cel, x, y + 1);
        int sideways = color_distance(color, right), downward = color_distance(color, below);
        /* The edge of a bank is no streak. */
        across += is_wet(right) && sideways > 2 * downward + LEAST_CONTRAST;
        down += is_wet(below) && downward > 2 * sideways + LEAST_CONTRAST;
    }
    const int least = seen / 5;
    const bool watery = blue * 4 > seen && (blue + foam) * 2 > seen;
    return (struct measured){{.named = watery && marks_say_fall(&tile->marks),
                              .watery = watery,
                              .streaked = across > max_int(2 * down, least),
                              .animated = tile->cel_count > 1},
                             down > max_int(2 * across, least)};
}

static struct measured *measured_of(struct table *known, const struct item *item) {
    struct measured *measured = table_get(known, (uintptr_t)item->tile);
    if (!measured) {
        measured = NEW(known->scope, struct measured, 1);
        *measured = measure(item->tile);
        table_set(known, (uintptr_t)item->tile, measured);
    }
    return measured;
}

struct fall_art fall_art_of(struct table *known, const struct item *item) {
    const struct measured *measured = measured_of(known, item);
    struct fall_art art = measured->art;
    if (fabs(item->to_map.xy) > fabs(item->to_map.xx)) /* it lies on its side */
        art.streaked = measured->streaked_across;
    return art;
}

struct item fall_art_mask(struct scope *scope, struct table *known, const struct item *item) {
    struct measured *measured = measured_of(known, item);
    const struct cel *cel = item->tile->cels;
    if (!measured->mask) {
        struct image *mask = image_create(scope, cel->source.width, cel->source.height);
        rect_each (x, y, image_rect(mask)) {
            const pixel color = cel_pixel(cel, x, y);
            if (alpha_of(color) >= LEAST_ALPHA && (is_wet(color) || brightness(color) >= FOAM))
                *image_at(mask, x, y) = PIXEL_WHITE;
        }
        measured->mask = tile_create(scope, mask, image_rect(mask));
    }
    return (struct item){measured->mask, transform_then(translation(cel->x, cel->y), item->to_map)};
}
