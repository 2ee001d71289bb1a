#include "render/water/distance.h"

#include "render/base/random.h"
#include "tests/support/suite.h"

static int steps_by_brute_force(const struct point *land, size_t count, int x, int y,
                                double density) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const struct point *at = &land[i];
        double squared = (at->x - x) * (at->x - x) + (at->y - y) * (at->y - y);
        least = squared < least ? squared : least;
    }
    return least == 0 ? 0 : (int)clamp(round(sqrt(least) * SHORE_STEPS / density), 1, 255);
}

/* From no land at all, through specks that are further apart than the reach, to mostly land. */
static const struct {
    int width, height;
    double land, density;
} cases[] = {
    {1, 1, 0.5, 1},      {70, 70, 0, 1},       {1, 200, 0.01, 1}, {300, 1, 0.01, 1},
    {300, 150, 1e-4, 1}, {270, 70, 0.002, 1},  {60, 40, 0.05, 1}, {33, 35, 0.7, 1},
    {300, 90, 1e-4, 2},  {150, 90, 3e-4, 0.5},
};

START_TEST(the_distance_equals_brute_force) {
    struct scope *scope = test_scope();
    struct rect rect = {7, 3, cases[_i].width, cases[_i].height};
    for (uint32_t seed = 0; seed < 4; seed++) {
        struct canvas canvas = canvas_create(scope, rect, true);
        VECTOR(struct point) land = {0};
        rect_each (x, y, rect) {
            size_t at = rect_index(rect, x, y);
            bool dry = random_unit(seed, at) < cases[_i].land;
            canvas.under[at] = random_at(seed, x, y);
            canvas.body[at] = !dry ? 1 + x % 2 : y % 2 ? BODY_BURIED | 1 : 0;
            if (dry)
                vector_push(scope, &land, {x, y});
        }
        measure_shore(scope, &canvas, cases[_i].density);
        rect_each (x, y, rect) {
            int steps = steps_by_brute_force(land.items, land.count, x, y, cases[_i].density);
            pixel got = canvas.under[rect_index(rect, x, y)];
            if (got != with_alpha(random_at(seed, x, y), steps))
                ck_abort_msg("seed %u, (%d, %d): %d steps for %d, or another colour", seed, x, y,
                             alpha_of(got), steps);
        }
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("distance");
    tcase_add_loop_test(tests, the_distance_equals_brute_force, 0, COUNT(cases));
    Suite *suite = suite_create("distance");
    suite_add_tcase(suite, tests);
    return suite;
}
