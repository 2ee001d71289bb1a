#include "render/prepare/wakes.h"

#include "render/base/random.h"

/* A wake follows its sprite's path, and stops at land, in this many steps. */
enum {
    WAKE_STEPS = 10
};

/* As long as a ring lives in the exports' runtimes. */
#define SPLASH_SECONDS 1.2
/* How often a path is searched for the surface, in a second. */
#define SPLASH_RATE 30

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

static bool makes_ripples(const struct sprite *sprite) {
    return sprite->parent < 0 && sprite->height <= 0 && sprite->ripples;
}

/*
 * The offsets at which something is shown, as columns and rows of regions. Where the water tiles,
 * what starts within the region goes out at one edge and comes in at the other.
 */
static struct rect copies_of(const struct output *output, struct point at) {
    if (!output->tileable)
        return (struct rect){0, 0, 1, 1};
    return rect_holds(output->region, floor_int(at.x), floor_int(at.y))
               ? (struct rect){-1, -1, 3, 3}
               : (struct rect){0};
}

static struct point copy_at(const struct output *output, struct point at, int column, int row) {
    return (struct point){at.x + column * output->region.width, at.y + row * output->region.height};
}

struct standing_sprites sprites_standing(struct scope *scope, const struct sprite_world *world) {
    const struct scene *scene = world->scene;
    struct standing_sprites found = {0};
    vector_each (sprite, &scene->sprites) {
        if (!makes_ripples(sprite) || sprite->track || !open_water_at(world, sprite->at))
            continue;
        uint32_t own = random_at(scene->seed, floor_int(sprite->at.x), floor_int(sprite->at.y));
        struct rect copies = copies_of(&scene->output, sprite->at);
        rect_each (column, row, copies)
            vector_push(scope, &found,
                        {copy_at(&scene->output, sprite->at, column, row), half_girth(sprite),
                         (uint32_t)(16 * random_unit(own, 1)),
                         sprite->submerged < sprite->tile->height});
    }
    return found;
}

struct wakes {
    struct scope *scope;
    const struct sprite_world *world;
    struct clock clock;
    struct ripples ripples;
};

/* `ripple` has all but its ends. */
static void add_line(struct wakes *wakes, struct point from, struct point to,
                     struct ripple ripple) {
    const struct output *output = &wakes->world->scene->output;
    struct rect copies = copies_of(output, from);
    rect_each (column, row, copies) {
        struct point start = copy_at(output, from, column, row),
                     end = copy_at(output, to, column, row);
        vector_push(wakes->scope, &wakes->ripples,
                    {(float)start.x, (float)start.y, (float)end.x, (float)end.y, ripple.kind,
                     ripple.radius, ripple.from_age, ripple.to_age});
    }
}

/* Steps in one direction are joined into one line, so that most wakes cost the shader just one. */
static void add_wake(struct wakes *wakes, const struct sprite *sprite,
                     const struct settings *water) {
    double length = settings_number(water, RIPPLES_WAKE_LENGTH);
    if (length == 0)
        return;
    const struct track *track = sprite->track;
    double speed =
        track_length(track) * clock_cycles(wakes->clock, track->seconds) / wakes->clock.period;
    struct track_pose trail[WAKE_STEPS + 1];
    for (int step = 0; step <= WAKE_STEPS; step++)
        trail[step] = sprite_bearing(sprite, wakes->clock, length / speed * step / WAKE_STEPS);
    for (int first = 0, last = 1; first < WAKE_STEPS; first = last++) {
        const struct track_pose start = trail[first];
        if (open_water_at(wakes->world, start.at) != water)
            continue;
        while (last < WAKE_STEPS && trail[last + 1].heading.x == start.heading.x &&
               trail[last + 1].heading.y == start.heading.y &&
               open_water_at(wakes->world, trail[last].at) == water)
            last++;
        /* Across a sharp turn, a step may end where it began. */
        if (hypot(trail[last].at.x - start.at.x, trail[last].at.y - start.at.y) >
            0.5 * length / WAKE_STEPS)
            add_line(wakes, start.at, trail[last].at,
                     (struct ripple){.kind = RIPPLE_WAKE,
                                     (float)half_girth(sprite),
                                     (float)first / WAKE_STEPS,
                                     (float)last / WAKE_STEPS});
    }
}

static void add_contact(struct wakes *wakes, const struct sprite *sprite) {
    struct point at = sprite_bearing(sprite, wakes->clock, 0).at;
    const struct settings *water = open_water_at(wakes->world, at);
    if (!water || settings_number(water, CONTACT_WIDTH) == 0)
        return;
    double half = half_girth(sprite) - 1;
    add_line(wakes, (struct point){at.x - half, at.y}, (struct point){at.x + half, at.y},
             (struct ripple){.kind = RIPPLE_CONTACT});
}

static const struct settings *water_ago(const struct wakes *wakes, const struct sprite *sprite,
                                        double ago) {
    return open_water_at(wakes->world, sprite_bearing(sprite, wakes->clock, ago).at);
}

/* Between these two moments the sprite went in or out. Only a crossing at the top splashes. */
static void add_splash(struct wakes *wakes, const struct sprite *sprite, double wet, double dry) {
    for (int i = 0; i < 10; i++)
        *(water_ago(wakes, sprite, (wet + dry) / 2) ? &wet : &dry) = (wet + dry) / 2;
    struct point at = sprite_bearing(sprite, wakes->clock, wet).at;
    at.y = round(at.y);
    const struct settings *below = open_water_at(wakes->world, (struct point){at.x, at.y + 1});
    const float age = (float)(wet / SPLASH_SECONDS);
    if (age >= 0 && age < 1 && below && settings_number(below, SPLASH_STRENGTH) > 0 &&
        !open_water_at(wakes->world, (struct point){at.x, at.y - 2}) &&
        !is_near_fall(wakes->world, at, 0))
        add_line(wakes, at, at,
                 (struct ripple){.kind = RIPPLE_RING, (float)half_girth(sprite), age, age});
}

/* Every frame looks at the same moments of the loop, so all find the same crossings. */
static void add_splashes(struct wakes *wakes, const struct sprite *sprite) {
    const double step = wakes->clock.period / ceil(wakes->clock.period * SPLASH_RATE);
    const double first = fmod(wakes->clock.time, step) - step;
    bool later = water_ago(wakes, sprite, first);
    for (int i = 0; first + i * step < SPLASH_SECONDS; i++) {
        const double ago = first + i * step;
        bool earlier = water_ago(wakes, sprite, ago + step);
        if (earlier != later)
            add_splash(wakes, sprite, later ? ago : ago + step, later ? ago + step : ago);
        later = earlier;
    }
}

struct ripples sprites_wakes(struct scope *scope, const struct sprite_world *world,
                             struct clock clock) {
    struct wakes wakes = {scope, world, clock};
    bool splashes = false;
    vector_each (body, &world->scene->bodies)
        splashes |= settings_number(&body->settings, SPLASH_STRENGTH) > 0;
    vector_each (sprite, &world->scene->sprites) {
        if (!makes_ripples(sprite) || !sprite->track)
            continue;
        /* A wake stays behind in the water that its sprite has left. */
        vector_each (body, &world->scene->bodies)
            add_wake(&wakes, sprite, &body->settings);
        add_contact(&wakes, sprite);
        if (splashes)
            add_splashes(&wakes, sprite);
    }
    return wakes.ripples;
}

struct rect *wakes_bounds(struct scope *scope, const struct scene *scene,
                          const struct ripples *ripples, double density) {
    double longest = 0;
    vector_each (body, &scene->bodies)
        longest = fmax(longest, settings_number(&body->settings, RIPPLES_WAKE_LENGTH));
    struct rect *bounds = scope_reserve(scope, ripples->count, sizeof *bounds);
    for (size_t i = 0; i < ripples->count; i++)
        bounds[i] = ripple_bounds(&ripples->items[i], longest, density);
    return bounds;
}
