#include "render/find/shades.h"

enum {
    BUCKETS = 4096,
    MOST_SAMPLED_SIDE = 256,
    WATER_BIAS = 4
};

/* A colour's place on the colour wheel: its direction is the hue, its length the chroma. */
static struct point chroma_of(pixel color) {
    int red = channel_of(color, 0), green = channel_of(color, 1), blue = channel_of(color, 2);
    return (struct point){red - (green + blue) / 2.0, (green - blue) * 0.866};
}

static double length_of(struct point p) {
    return sqrt(p.x * p.x + p.y * p.y);
}

int brightness(pixel color) {
    return (channel_of(color, 0) + 2 * channel_of(color, 1) + channel_of(color, 2)) / 4;
}

bool is_shade_of(pixel anchor, pixel color) {
    const double close = 9, cosine_of_widest_turn = 0.88;
    int light = brightness(color), anchor_light = brightness(anchor);
    if (light < anchor_light * 0.72 - 4 || light > anchor_light * 1.7 + 40)
        return false;
    struct point a = chroma_of(anchor), b = chroma_of(color);
    if (length_of((struct point){a.x - b.x, a.y - b.y}) < close)
        return true;
    double chroma = length_of(b), anchor_chroma = length_of(a);
    return chroma > anchor_chroma * 0.35 && chroma < anchor_chroma * 3 &&
           a.x * b.x + a.y * b.y > cosine_of_widest_turn * chroma * anchor_chroma;
}

/* Hues are in degrees: red is 0, green 120 and blue 240. */
static bool has_hue(pixel color, double low, double high, double least_chroma) {
    struct point chroma = chroma_of(color);
    if (alpha_of(color) < LEAST_ALPHA || length_of(chroma) < least_chroma)
        return false;
    double hue = atan2(-chroma.y, -chroma.x) * 360 / TAU + 180;
    return fmod(hue - low + 360, 360) <= high - low;
}

bool looks_like_water(pixel color) {
    return has_hue(color, 168, 242, 10);
}

bool looks_like_grass(pixel color) {
    return has_hue(color, 65, 165, 15);
}

bool looks_like_earth(pixel color) {
    return has_hue(color, -5, 165, 15);
}

bool looks_like_lava(pixel color) {
    return has_hue(color, -20, 50, 120);
}

static int bucket_of(pixel color) {
    return (int)((color >> 4 & 0xf) | (color >> 8 & 0xf0) | (color >> 12 & 0xf00));
}

static struct main_color commonest(const struct tile *tile, int water_weight, int other_weight) {
    const struct rect source = tile->cels->source;
    int step = divide_up(max_int(max_int(source.width, source.height), 1), MOST_SAMPLED_SIDE);
    struct rect samples = {0, 0, divide_up(source.width, step), divide_up(source.height, step)};
    int counts[BUCKETS] = {0}, total = 0;
    pixel firsts[BUCKETS];
    uint16_t used[BUCKETS];
    int used_count = 0;
    rect_each (x, y, samples) {
        pixel color = *image_at(tile->cels->image, source.x + x * step, source.y + y * step);
        if (alpha_of(color) < LEAST_ALPHA)
            continue;
        total++;
        int bucket = bucket_of(color);
        if (!counts[bucket]++) {
            firsts[bucket] = with_alpha(color, 255);
            used[used_count++] = (uint16_t)bucket;
        }
    }
    struct main_color main = {.area = (size_t)total * step * step};
    main.cover = (double)main.area / fmax((double)tile->width * tile->height, 1);
    for (int i = 0, best = 0; i < used_count; i++) {
        int score =
            counts[used[i]] * (looks_like_water(firsts[used[i]]) ? water_weight : other_weight);
        if (score > best) {
            best = score;
            main.color = firsts[used[i]];
        }
    }
    for (int i = 0; i < used_count; i++)
        if (is_shade_of(main.color, firsts[used[i]]))
            main.share += (double)counts[used[i]] / total;
    return main;
}

struct main_color main_color_of(const struct tile *tile) {
    return commonest(tile, WATER_BIAS, 1);
}

pixel main_water_color(const struct tile *tile) {
    return commonest(tile, 1, 0).color;
}
