#include "render/find/shades.h"

enum {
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

static double chroma(pixel color) {
    return length_of(chroma_of(color));
}

double saturation(pixel color) {
    return chroma(color) / max_int(brightness(color), 1);
}

static bool is_near(pixel anchor, pixel color, double cosine_of_widest_turn, double chroma_ratio) {
    const double close = 9;
    int light = brightness(color), anchor_light = brightness(anchor);
    if (light < anchor_light * 0.72 - 4 || light > anchor_light * 1.7 + 40)
        return false;
    struct point a = chroma_of(anchor), b = chroma_of(color);
    if (length_of((struct point){a.x - b.x, a.y - b.y}) < close)
        return true;
    double own = length_of(b), anchors = length_of(a);
    /* What is much greyer is foam if it is light, and stone if it is not. */
    double greyest = light >= 128 ? 1 / chroma_ratio : 0.6;
    return own > anchors * greyest && own < anchors * chroma_ratio &&
           a.x * b.x + a.y * b.y > cosine_of_widest_turn * own * anchors;
}

bool is_shade_of(pixel anchor, pixel color) {
    return is_near(anchor, color, 0.88, 2.9);
}

bool is_tone_of(pixel anchor, pixel color) {
    return is_near(anchor, color, 0.96, 1.8);
}

static bool is_more_green_than_blue(pixel color) {
    return channel_of(color, 1) > channel_of(color, 2);
}

bool belongs_with(pixel anchor, pixel color) {
    bool turned = is_more_green_than_blue(color) && !is_more_green_than_blue(anchor);
    return turned ? is_tone_of(anchor, color) : is_shade_of(anchor, color);
}

/* Hues are in degrees: red is 0, green 120 and blue 240. */
static double hue_of(pixel color) {
    struct point place = chroma_of(color);
    return atan2(-place.y, -place.x) * 360 / TAU + 180;
}

double degrees_off_blue(pixel color) {
    return chroma(color) < 6 ? 90 : fabs(remainder(hue_of(color) - 205, 360));
}

static bool has_hue(pixel color, double low, double high, double least_chroma) {
    return alpha_of(color) >= LEAST_ALPHA && chroma(color) >= least_chroma &&
           fmod(hue_of(color) - low + 360, 360) <= high - low;
}

bool looks_like_water(pixel color) {
    return has_hue(color, 168, 242, 10);
}

bool looks_like_grass(pixel color) {
    return has_hue(color, 65, 165, 15);
}

bool looks_like_sand(pixel color) {
    return has_hue(color, 30, 65, 25) && brightness(color) >= 170;
}

bool looks_like_earth(pixel color) {
    return has_hue(color, -5, 165, 15);
}

bool looks_like_lava(pixel color) {
    return has_hue(color, -20, 50, 120);
}

struct main_color main_color_of(const struct tile *tile) {
    const struct rect source = tile->cels->source;
    int step = divide_up(max_int(max_int(source.width, source.height), 1), MOST_SAMPLED_SIDE);
    struct rect samples = {0, 0, divide_up(source.width, step), divide_up(source.height, step)};
    int counts[COLOR_BUCKETS] = {0}, total = 0;
    pixel firsts[COLOR_BUCKETS];
    uint16_t used[COLOR_BUCKETS];
    int used_count = 0;
    rect_each (x, y, samples) {
        pixel color = *image_at(tile->cels->image, source.x + x * step, source.y + y * step);
        if (alpha_of(color) < LEAST_ALPHA)
            continue;
        total++;
        int bucket = color_bucket(color);
        if (!counts[bucket]++) {
            firsts[bucket] = with_alpha(color, 255);
            used[used_count++] = (uint16_t)bucket;
        }
    }
    struct main_color main = {.area = (size_t)total * step * step};
    main.cover = (double)main.area / fmax((double)tile->width * tile->height, 1);
    for (int i = 0, best = 0; i < used_count; i++) {
        int score = counts[used[i]] * (looks_like_water(firsts[used[i]]) ? WATER_BIAS : 1);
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
