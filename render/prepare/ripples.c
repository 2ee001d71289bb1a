#include "render/prepare/ripples.h"

#include "render/base/limits.h"
#include "render/base/random.h"

enum {
    RAIN_CELL = 128,
    RATE_SIDE = 256, /* rain.rate counts the drops on a square of this side */
    WAKE_PIECES = 10,
    MOST_RINGS = 8,  /* around one sprite */
    DROP_WORK = 256, /* what a drop costs to place, as if it were pixels */
};

#define DROP_SECONDS 0.9
#define RING_SECONDS 1.8
#define WAKE_SPREAD 0.42 /* outward, for each pixel behind */

struct stirring {
    struct scope *scope;
    const struct sprite_world *world;
    struct clock clock;
    struct ripples ripples;
    double *work;
};

static void add_ripple(struct stirring *stirring, struct ripple ripple) {
    vector_push(stirring->scope, &stirring->ripples, ripple);
}

struct shower {
    const struct settings *water;
    double rate, size;
};

/* The drops that fall in one cell during one slot of time, which began `since` seconds ago. */
static void add_drops(struct stirring *stirring, const struct shower *shower, struct point corner,
                      uint32_t key, double slot_seconds, double since) {
    double expected = shower->rate * slot_seconds * RAIN_CELL * RAIN_CELL / (RATE_SIDE * RATE_SIDE);
    for (int drop = floor_int(expected + random_unit(key, 0)); drop > 0; drop--) {
        uint32_t own = random_mix(key, (uint32_t)drop);
        double age = (since - random_unit(own, 0) * slot_seconds) / DROP_SECONDS;
        struct point at = {corner.x + random_unit(own, 1) * RAIN_CELL,
                           corner.y + random_unit(own, 2) * RAIN_CELL};
        if (age < 0 || age >= 1 || open_water_at(stirring->world, at) != shower->water)
            continue;
        double radius = shower->size * (0.65 + 0.35 * random_unit(own, 3)) * age * (2 - age);
        add_ripple(stirring,
                   (struct ripple){at, at, (float)radius, (float)(1 - age * age), RIPPLE_RAIN});
    }
}

static void add_rain(struct stirring *stirring, const struct settings *water, struct rect area) {
    struct shower shower = {water, settings_number(water, "rain", "rate"),
                            settings_number(water, "rain", "size")};
    if (shower.rate == 0)
        return;
    const struct scene *scene = stirring->world->scene;
    const struct clock clock = stirring->clock;
    int slots = (int)clock_cycles(clock, DROP_SECONDS / 2);
    double slot_seconds = clock.period / slots;
    struct rect cells = cells_touching((struct rect){0, 0, scene->map->width, scene->map->height},
                                       RAIN_CELL, rect_grow(area, ceil_int(shower.size) + 8));
    double drops = shower.rate * (DROP_SECONDS + slot_seconds) * RAIN_CELL * RAIN_CELL /
                   (RATE_SIDE * RATE_SIDE);
    *stirring->work += (double)rect_area(cells) * (drops + DROP_SECONDS / slot_seconds) * DROP_WORK;
    limit_check(stirring->scope, LIMIT_WORK, *stirring->work, (struct place){.pointer = "/water"});
    rect_each (x, y, cells)
        for (int slot = floor_int((clock.time - DROP_SECONDS) / slot_seconds);
             slot * slot_seconds <= clock.time; slot++)
            add_drops(stirring, &shower, (struct point){x * RAIN_CELL, y * RAIN_CELL},
                      random_mix(random_at(scene->seed, x, y),
                                 (uint32_t)((slot % slots + slots) % slots)),
                      slot_seconds, clock.time - slot * slot_seconds);
}

/* Half the width of what the sprite shows just above the water, in map pixels. */
static double half_girth(const struct sprite *sprite) {
    const struct cel *cel = sprite->tile->cels;
    int y = floor_int(sprite->anchor.y * sprite->tile->height - sprite->submerged) - 2 - cel->y;
    int first = cel->source.width, last = 0;
    for (int x = 0; x < cel->source.width && cel->source.height; x++)
        if (alpha_of(cel_pixel(cel, x, clamp_int(y, 0, cel->source.height - 1))) >= 128) {
            first = min_int(first, x);
            last = x + 1;
        }
    return max_int(last - first, 2) * sprite->scale.y / 2;
}

/* The line along which a sprite meets the water, as a ripple of no size. */
static struct ripple waterline(struct point at, double half, enum ripple_channel channel) {
    return (struct ripple){{at.x - half, at.y}, {at.x + half, at.y}, 0, 0, channel};
}

static void add_rings(struct stirring *stirring, const struct settings *water, struct point at,
                      double half) {
    const struct clock clock = stirring->clock;
    double strength = settings_number(water, "ripples", "rings"),
           reach = settings_number(water, "ripples", "reach");
    double gap = clock.period / clock_cycles(clock, RING_SECONDS / 2) / RING_SECONDS;
    gap = fmax(gap, 1.0 / MOST_RINGS);
    uint32_t own = random_at(stirring->world->scene->seed, floor_int(at.x), floor_int(at.y));
    double youngest = fmod(clock_turn(clock, RING_SECONDS / 2) + random_unit(own, 1), 1);
    for (int ring = 0; strength > 0 && (youngest + ring) * gap < 1; ring++) {
        double age = (youngest + ring) * gap;
        struct ripple ripple = waterline(at, half * 0.3, RIPPLE_SPRITES);
        ripple.radius = (float)(half * 0.7 + reach * age);
        ripple.strength = (float)(strength * fmin(age * 8, 1) * (1 - age));
        add_ripple(stirring, ripple);
    }
}

/* Each place that the sprite has passed sends a crest out to either side, which makes a V. */
static void add_wake(struct stirring *stirring, const struct sprite *sprite,
                     const struct settings *water) {
    double length = settings_number(water, "ripples", "wake_length"), half = half_girth(sprite);
    const struct clock clock = stirring->clock;
    const struct track *track = sprite->track;
    double speed =
        track->distances[track->count - 1] * clock_cycles(clock, track->seconds) / clock.period;
    for (int piece = 0; length > 0 && piece < WAKE_PIECES; piece++) {
        double age = (double)piece / WAKE_PIECES, step = 1.0 / WAKE_PIECES;

        struct bearing near = sprite_bearing(sprite, clock, age * length / speed);
        struct bearing far = sprite_bearing(sprite, clock, (age + step) * length / speed);
        if (open_water_at(stirring->world, near.at) != water)
            continue;
        /* Across a sharp turn, the two ends lie on opposite sides. */
        if (near.heading.x * far.heading.x + near.heading.y * far.heading.y < 0.5)
            far.heading = near.heading;
        float strength = (float)(settings_number(water, "ripples", "wakes") * (1 - age));
        for (int side = -1; side <= 1; side += 2) {
            double inner = side * (half * 0.45 + WAKE_SPREAD * length * age);
            double outer = inner + side * WAKE_SPREAD * length * step;
            add_ripple(stirring, (struct ripple){{near.at.x - near.heading.y * inner,
                                                  near.at.y + near.heading.x * inner * 0.7},
                                                 {far.at.x - far.heading.y * outer,
                                                  far.at.y + far.heading.x * outer * 0.7},
                                                 0,
                                                 strength,
                                                 RIPPLE_SPRITES});
        }
    }
}

static void add_sprite(struct stirring *stirring, const struct sprite *sprite) {
    if (sprite->parent >= 0 || sprite->height > 0 || !sprite->ripples)
        return;
    /* A wake stays behind in the water that its sprite has left. */
    vector_each (body, &stirring->world->scene->bodies)
        if (sprite->track)
            add_wake(stirring, sprite, &body->settings);
    struct point at = sprite_bearing(sprite, stirring->clock, 0).at;
    const struct settings *water = open_water_at(stirring->world, at);
    if (!water || !(settings_fields(water) & FIELD_RIPPLES))
        return;
    double half = half_girth(sprite);
    if (settings_number(water, "contact", "width") > 0)
        add_ripple(stirring, waterline(at, half - 1, RIPPLE_CONTACT));
    if (!sprite->track && sprite->submerged < sprite->tile->height)
        add_rings(stirring, water, at, half);
}

/* What starts within the region goes out at one edge and comes in at the other. */
static struct ripples wrap_round(struct scope *scope, const struct ripples *ripples,
                                 struct rect region) {
    struct ripples wrapped = {0};
    vector_each (ripple, ripples)
        rect_each (x, y, ((struct rect){-1, -1, 3, 3})) {
            struct transform move = translation(x * region.width, y * region.height);
            struct ripple copy = *ripple;
            copy.from = transform_point(move, copy.from);
            copy.to = transform_point(move, copy.to);
            if (rect_holds(region, floor_int(ripple->from.x), floor_int(ripple->from.y)))
                vector_push(scope, &wrapped, copy);
        }
    return wrapped;
}

struct ripples stir_water(struct scope *scope, const struct sprite_world *world, struct clock clock,
                          struct rect area, double *work) {
    struct stirring stirring = {.scope = scope, .world = world, .clock = clock, .work = work};
    vector_each (body, &world->scene->bodies)
        add_rain(&stirring, &body->settings, area);
    vector_each (sprite, &world->scene->sprites)
        add_sprite(&stirring, sprite);
    const struct output *output = &world->scene->output;
    return output->tileable ? wrap_round(scope, &stirring.ripples, output->region)
                            : stirring.ripples;
}
