#include "render/base/embedded.h"
#include "render/base/geometry.h"
#include "render/base/limits.h"
#include "render/base/memory.h"
#include "render/base/parallel.h"
#include "render/base/random.h"
#include "render/base/text.h"
#include "render/paint/blend.h"
#include "tests/support/suite.h"

#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistr.h>

enum {
    SAMPLES = 300
};

static int random_between(uint32_t *seed, int low, int high) {
    *seed = random_mix(*seed, 1);
    return low + (int)(*seed % (uint32_t)(high - low + 1));
}

static void note(void *letter) {
    static int count;
    *(char *)letter = (char)('1' + count++);
}

START_TEST(deferred_calls_run_once_and_last_first) {
    char order[] = "----";
    struct scope *scope = scope_create();
    scope_defer(scope, note, &order[0]);
    scope_defer(scope_create_child(scope), note, &order[1]);
    struct scope *ended_early = scope_create_child(scope);
    scope_defer(ended_early, note, &order[2]);
    scope_defer(scope, note, &order[3]);
    scope_destroy(ended_early);
    scope_destroy(NULL);
    ck_assert_str_eq(order, "--1-");
    scope_destroy(scope);
    ck_assert_str_eq(order, "4312");
}
END_TEST

static void fail_in_child(struct scope *scope, void *name) {
    fail_at(scope_create_child(scope), ERROR_BAD_MAP, (struct place){name, 7, "/tilemap"},
            "Fix %d tiles.", 3);
}

START_TEST(a_child_fails_into_its_parent) {
    struct error error = test_failure(fail_in_child, "lake.tmx");
    ck_assert_str_eq(error_name(error.code), "bad_map");
    ck_assert_int_eq(error_blame(error.code), BLAME_INPUT);
    ck_assert_str_eq(error.detail, "Fix 3 tiles.");
    ck_assert_str_eq(error.file, "lake.tmx");
    ck_assert_int_eq(error.line, 7);
    ck_assert_str_eq(error.pointer, "/tilemap");
}
END_TEST

static void succeed(struct scope *scope, void *result) {
    *(char **)result = scope_format(scope, "%s", "done");
}

static void fail_after_inner_attempts(struct scope *scope, void *inner) {
    char *result = NULL;
    ck_assert(!scope_try(scope, fail_in_child, "inner.tmx", inner));
    ck_assert(scope_try(scope, succeed, &result, inner));
    fail(scope, ERROR_INTERNAL, "%s", result);
}

START_TEST(attempts_nest) {
    struct error inner = {0};
    struct error outer = test_failure(fail_after_inner_attempts, &inner);
    ck_assert_str_eq(inner.file, "inner.tmx");
    ck_assert_str_eq(outer.detail, "done");
    ck_assert_str_eq(outer.file, "");
}
END_TEST

START_TEST(an_unhandled_failure_aborts) {
    fail(test_scope(), ERROR_INTERNAL, "expected by this test");
}
END_TEST

START_TEST(vectors_keep_their_items_as_they_grow) {
    VECTOR(struct point) points = {0};
    vector_each (point, &points)
        ck_abort_msg("an empty vector has an item");
    for (int i = 0; i < 1000; i++) {
        vector_push(test_scope(), &points, {i, -i});
        ck_assert_int_eq(NEW(test_scope(), int, i + 1)[i], 0);
    }
    int count = 0;
    vector_each (point, &points) {
        ck_assert(point->x == count && point->y == -count);
        count++;
    }
    ck_assert_int_eq(count, 1000);
}
END_TEST

static const char *const error_texts[][2] = {
    {"étang 湖", "étang 湖"},   {"a\nb\033[0m\177", "a?b?[0m?"}, {"caf\xe9!", "caf?!"},
    {"cut \xe6\xb9", "cut ??"}, {"\xc2\x9b[0m", "??[0m"},
};

START_TEST(forgetting_zeros_changes_no_byte) {
    const size_t size = 24 << 20;
    uint8_t *bytes = memset(scope_reserve(test_scope(), size, 1), 0, size);
    uint32_t seed = (uint32_t)_i;
    for (int i = 0; i < 6; i++)
        bytes[random_between(&seed, 0, (int)size - 1)] = 1;
    bytes[0] = bytes[size - 1] = 1;
    const uint8_t *before = scope_copy(test_scope(), bytes, size);
    scope_forget_zeros(bytes, size);
    ck_assert(memcmp(bytes, before, size) == 0);
}
END_TEST

START_TEST(errors_hold_only_text) {
    const char *given = error_texts[_i][0], *expected = error_texts[_i][1];
    struct error error;
    error_set(&error, ERROR_BAD_VALUE, (struct place){given, 0, given}, given);
    ck_assert_str_eq(error.detail, expected);
    ck_assert_str_eq(error.file, expected);
    ck_assert_str_eq(error.pointer, expected);
}
END_TEST

START_TEST(any_bytes_make_an_error_of_valid_utf8) {
    for (uint32_t sample = 0, seed = 1; sample < SAMPLES; sample++) {
        struct text text = {.scope = test_scope()};
        for (int i = random_between(&seed, 0, 600); i > 0; i--)
            text_add(&text, "%c湖", random_between(&seed, 1, 255));
        struct error error;
        error_set(&error, ERROR_BAD_VALUE, (struct place){0}, text_string(&text));
        size_t length = strlen(error.detail);
        ck_assert_uint_eq(length, min_int((int)text.size, sizeof error.detail - 1));
        ck_assert_ptr_null(u8_check((const uint8_t *)error.detail, length));
    }
}
END_TEST

static void check_frames(struct scope *scope, void *amount) {
    limit_check(scope, LIMIT_FRAMES, *(double *)amount, (struct place){0});
}

START_TEST(a_limit_is_the_last_amount_allowed) {
    double most = (double)limit_value(LIMIT_FRAMES), refused[] = {most + 1, INFINITY, NAN};
    check_frames(test_scope(), &most);
    for (size_t i = 0; i < COUNT(refused); i++) {
        struct error error = test_failure(check_frames, &refused[i]);
        ck_assert_int_eq(error.code, ERROR_TOO_LARGE);
        assert_contains(error.detail, "\"frames\"");
    }
}
END_TEST

START_TEST(embedded_files_equal_their_sources) {
    ck_assert_ptr_nonnull(embedded_files[0].path);
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        struct bytes source = test_read(file->path);
        ck_assert_ptr_eq(embedded_find(file->path), file);
        ck_assert_uint_eq(file->size, source.size);
        ck_assert(memcmp(file->data, source.data, source.size + 1) == 0);
    }
    ck_assert_ptr_null(embedded_find("Makefile"));
}
END_TEST

START_TEST(text_is_all_that_was_added) {
    struct text text = {.scope = test_scope()};
    const char *expected = "";
    for (uint32_t sample = 0, seed = 2; sample < SAMPLES; sample++) {
        ck_assert(strcmp(text_string(&text), expected) == 0 && text.size == strlen(expected));
        int width = random_between(&seed, 0, 40);
        text_add(&text, "%*u", width, sample);
        expected = scope_format(test_scope(), "%s%*u", expected, width, sample);
    }
}
END_TEST

START_TEST(names_are_listed_once_and_cut_short) {
    struct scope *scope = test_scope();
    struct names names = {0};
    ck_assert_str_eq(names_join(scope, &names), "none");
    for (int i = 0; i < 5; i++)
        names_add(scope, &names, i % 2 ? "b" : "a");
    ck_assert_str_eq(names_join(scope, &names), "\"a\", \"b\"");
    for (int i = 0; i < 28; i++)
        names_add(scope, &names, scope_format(scope, "%d", i));
    assert_contains(names_join(scope, &names), "\"21\" and 6 more");
}
END_TEST

START_TEST(a_slip_finds_its_name) {
    const char *known[] = {"frames", "format", "fps", "reflection"};
    struct names names = {known, COUNT(known), COUNT(known)};
    ck_assert_pstr_eq(names_nearest(&names, "fromat"), "format");
    ck_assert_pstr_eq(names_nearest(&names, "FPS"), "fps");
    ck_assert_ptr_null(names_nearest(&names, "tilemap"));
    ck_assert_ptr_null(names_nearest(&names, ""));
    ck_assert_ptr_null(names_nearest(&names, scope_format(test_scope(), "%5000d", 1)));
    for (size_t i = 0; i < COUNT(known); i++)
        for (int at = 0; known[i][at]; at++) {
            const char *slip =
                scope_format(test_scope(), "%.*s%s", at, known[i], known[i] + at + 1);
            ck_assert_pstr_eq(names_nearest(&names, slip), known[i]);
        }
}
END_TEST

static struct rect random_rect(uint32_t *seed) {
    struct rect rect;
    rect.x = random_between(seed, -6, 3);
    rect.y = random_between(seed, -6, 3);
    rect.width = random_between(seed, 0, 8);
    rect.height = random_between(seed, 0, 8);
    return rect;
}

static struct transform random_transform(uint32_t *seed) {
    double x = (random_between(seed, -8, 7) + 0.5) / 4, y = (random_between(seed, -8, 7) + 0.5) / 4;
    struct transform turned = transform_then(scaling(x, y), rotation(random_between(seed, 0, 719)));
    return transform_then(turned, translation(random_between(seed, -9, 9) + 0.013, 0.37));
}

START_TEST(rounding_agrees_with_libm_and_tames_wild_values) {
    for (int i = -SAMPLES; i <= SAMPLES; i++)
        ck_assert(floor_int(i / 4.0) == floor(i / 4.0) && ceil_int(i / 4.0) == ceil(i / 4.0));
    ck_assert_int_eq(floor_int(INFINITY), 100000000);
    ck_assert_int_eq(ceil_int(-1e300), -100000000);
    ck_assert_double_eq(clamp(NAN, 1, 2), 1);
}
END_TEST

START_TEST(rectangles_combine_as_sets_of_pixels) {
    for (uint32_t sample = 0, seed = 3; sample < SAMPLES; sample++) {
        struct rect a = random_rect(&seed), b = random_rect(&seed);
        struct rect both = rect_intersect(a, b), around = {0};
        size_t shared = 0;
        for (int y = -8; y < 14; y++)
            for (int x = -8; x < 14; x++) {
                if (rect_holds(a, x, y) && rect_holds(b, x, y))
                    ck_assert(rect_holds(both, x, y) && rect_index(both, x, y) == shared++);
                if (rect_holds(a, x, y) || rect_holds(b, x, y))
                    around = rect_union(around, (struct rect){x, y, 1, 1});
            }
        ck_assert_uint_eq(rect_area(both), shared);
        ck_assert_uint_eq(rect_area(rect_union(a, b)), rect_area(around));
        ck_assert_uint_eq(rect_area(rect_intersect(around, a)), rect_area(a));
    }
}
END_TEST

START_TEST(transforms_apply_in_order_and_turn_clockwise) {
    struct transform moved_then_turned = transform_then(translation(2, 0), rotation(90));
    struct point point = transform_point(moved_then_turned, (struct point){1, 0});
    ck_assert(point.x == 0 && point.y == 3);
    struct transform inverse;
    ck_assert(!transform_invert(scaling(2, 0), &inverse));
    ck_assert(!transform_invert(scaling(NAN, 1), &inverse));
}
END_TEST

START_TEST(an_inverse_undoes_its_transform) {
    for (uint32_t sample = 0, seed = 4; sample < SAMPLES; sample++) {
        struct transform forward = random_transform(&seed), back;
        ck_assert(transform_invert(forward, &back));
        struct point point = transform_point(back, transform_point(forward, (struct point){5, -7}));
        ck_assert_double_eq_tol(point.x, 5, 1e-9);
        ck_assert_double_eq_tol(point.y, -7, 1e-9);
    }
}
END_TEST

START_TEST(bounds_hold_every_covered_pixel) {
    struct rect turned = transform_bounds(rotation(90), (struct rect){0, 0, 4, 2});
    ck_assert(turned.x == -2 && turned.y == 0 && turned.width == 2 && turned.height == 4);
    for (uint32_t sample = 0, seed = 5; sample < SAMPLES; sample++) {
        struct transform forward = random_transform(&seed), back;
        struct rect rect = random_rect(&seed), bounds = transform_bounds(forward, rect);
        ck_assert(transform_invert(forward, &back));
        for (int y = -40; y < 40; y++)
            for (int x = -40; x < 40; x++) {
                struct point source = transform_point(back, (struct point){x + 0.5, y + 0.5});
                if (rect_holds(rect, floor_int(source.x), floor_int(source.y)))
                    ck_assert(rect_holds(bounds, x, y));
            }
    }
}
END_TEST

static void visit(void *visits, int index) {
    ((atomic_int *)visits)[index]++;
}

START_TEST(a_parallel_loop_visits_each_index_once) {
    for (int count = 0; count < SAMPLES; count++) {
        atomic_int *visits = NEW(test_scope(), atomic_int, count + 1);
        parallel_for(count, visit, visits);
        int first_other = 0;
        while (first_other < count && visits[first_other] == 1)
            first_other++;
        ck_assert(first_other == count && visits[count] == 0);
    }
}
END_TEST

static void visit_row(void *visits, int row) {
    parallel_for(row, visit, (atomic_int *)visits + (size_t)row * SAMPLES);
}

START_TEST(parallel_loops_nest) {
    atomic_int *visits = NEW(test_scope(), atomic_int, (size_t)SAMPLES * SAMPLES);
    parallel_for(SAMPLES, visit_row, visits);
    int wrong = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++)
        wrong += visits[i] != (i % SAMPLES < i / SAMPLES);
    ck_assert_int_eq(wrong, 0);
}
END_TEST

static void visit_band(void *widths, struct rect band) {
    for (int y = band.y; y < band.y + band.height; y++)
        ((atomic_int *)widths)[y] += band.x + band.width;
}

START_TEST(bands_cover_their_area_once) {
    uint32_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        const struct rect area = {2, random_between(&seed, 0, 9), 5,
                                  i < 20 ? i : random_between(&seed, 0, 2000)};
        atomic_int widths[2010] = {0};
        parallel_bands(area, visit_band, widths);
        int wrong = 0;
        for (int y = 0; y < (int)COUNT(widths); y++)
            wrong += widths[y] != (rect_holds(area, 2, y) ? 7 : 0);
        ck_assert_int_eq(wrong, 0);
    }
}
END_TEST

static void fail_from_the_seventh(struct scope *scope, void *visits, int index) {
    visit(visits, index);
    if (index >= 7)
        fail(scope, ERROR_BAD_MAP, "Task %d.", index);
}

static void try_all(struct scope *scope, void *visits) {
    parallel_try(scope, SAMPLES, fail_from_the_seventh, visits);
}

START_TEST(tasks_fail_as_the_first_did_once_all_have_ended) {
    atomic_int visits[SAMPLES] = {0};
    struct error error = test_failure(try_all, visits);
    ck_assert_str_eq(error.detail, "Task 7.");
    for (int i = 0; i < SAMPLES; i++)
        ck_assert(visits[i] == 1);
}
END_TEST

START_TEST(a_row_blends_as_its_pixels_do) {
    uint32_t seed = 1;
    for (int i = 0; i < 10 * SAMPLES; i++) {
        pixel top[20], bottom[20], expected[20];
        const int count = i % 20;
        for (int x = 0; x < 20; x++) {
            const int alphas[] = {0, 255, 0, 255, 1, 127, 128, 254};
            top[x] = with_alpha(random_mix(seed, 2),
                                alphas[random_between(&seed, 0, 3 + i % 7 / 3 * 2)]);
            bottom[x] = random_mix(seed, 3);
            expected[x] = x < count ? blend_over(top[x], bottom[x]) : bottom[x];
        }
        blend_row(bottom, top, count);
        ck_assert_mem_eq(bottom, expected, sizeof bottom);
    }
}
END_TEST

static void name_index(void *names, int index) {
    struct text text = {.scope = test_scope()};
    text_add(&text, "%40d", index);
    ((const char **)names)[index] = text_string(&text);
}

START_TEST(threads_share_a_scope) {
    const char *names[5000];
    parallel_for(COUNT(names), name_index, names);
    for (size_t i = 0; i < COUNT(names); i++)
        ck_assert_str_eq(names[i], scope_format(test_scope(), "%40zu", i));
}
END_TEST

#ifndef __SANITIZE_ADDRESS__ /* which has its own allocator */
static size_t mebibytes_kept_of(int count) {
    struct scope *scope = scope_create();
    for (int i = 0; i < count; i++)
        scope_reserve(scope, 1, 1 << 20);
    scope_destroy(scope);
    return mallinfo2().fordblks >> 20;
}

START_TEST(less_freed_memory_is_kept_where_less_is_allowed) {
    memory_keep_freed();
    ck_assert_uint_eq(memory_keep_within(SIZE_MAX / 2), 256 << 20);
    ck_assert_uint_ge(mebibytes_kept_of(200), 200);
    ck_assert_uint_eq(memory_keep_within(1 << 30), 128 << 20);
    ck_assert_uint_le(mebibytes_kept_of(200), 128);
    ck_assert_uint_eq(memory_keep_within(1 << 20), 64 << 20);
}
END_TEST
#endif

Suite *test_suite(void) {
    Suite *suite = suite_create("base");
    TCase *tests = tcase_create("base");
    tcase_add_test(tests, deferred_calls_run_once_and_last_first);
    tcase_add_test(tests, a_child_fails_into_its_parent);
    tcase_add_test(tests, attempts_nest);
    tcase_add_test_raise_signal(tests, an_unhandled_failure_aborts, SIGABRT);
    tcase_add_test(tests, vectors_keep_their_items_as_they_grow);
    tcase_add_loop_test(tests, errors_hold_only_text, 0, COUNT(error_texts));
    tcase_add_loop_test(tests, forgetting_zeros_changes_no_byte, 0, 3);
    tcase_add_test(tests, any_bytes_make_an_error_of_valid_utf8);
    tcase_add_test(tests, a_limit_is_the_last_amount_allowed);
    tcase_add_test(tests, embedded_files_equal_their_sources);
    tcase_add_test(tests, text_is_all_that_was_added);
    tcase_add_test(tests, names_are_listed_once_and_cut_short);
    tcase_add_test(tests, a_slip_finds_its_name);
    tcase_add_test(tests, rounding_agrees_with_libm_and_tames_wild_values);
    tcase_add_test(tests, rectangles_combine_as_sets_of_pixels);
    tcase_add_test(tests, transforms_apply_in_order_and_turn_clockwise);
    tcase_add_test(tests, an_inverse_undoes_its_transform);
    tcase_add_test(tests, bounds_hold_every_covered_pixel);
    tcase_add_test(tests, a_parallel_loop_visits_each_index_once);
    tcase_add_test(tests, parallel_loops_nest);
    tcase_add_test(tests, bands_cover_their_area_once);
    tcase_add_test(tests, tasks_fail_as_the_first_did_once_all_have_ended);
    tcase_add_test(tests, a_row_blends_as_its_pixels_do);
    tcase_add_test(tests, threads_share_a_scope);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_test(tests, less_freed_memory_is_kept_where_less_is_allowed);
#endif
    suite_add_tcase(suite, tests);
    return suite;
}
