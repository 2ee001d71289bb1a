/* Under any limit on memory, tarn gives the right bytes or says that memory ran out. */
#include "tests/server/harness.h"

#ifndef __SANITIZE_ADDRESS__ /* which needs vast address space, and reports a failed allocation */
static const struct {
    const char *option;
    int lowest, step; /* in mebibytes */
} limits[] = {{"-v", 150, 15}, {"-d", 10, 10}};

START_TEST(a_low_ulimit_is_named) {
    const char *scene = new_file("scene.json", SCENE), *option = limits[_i].option;
    struct bytes expected = rendered(scene, NULL);
    setenv("LP_NUM_THREADS", "2", true); /* or the steps would grow with the cores */
    for (int mebibytes = limits[_i].lowest;; mebibytes += limits[_i].step) {
        struct test_outcome outcome =
            TEST_RUN("sh", "-c", FORMAT("ulimit %s %d; exec \"$@\"", option, mebibytes * 1024),
                     "sh", test_program(), "render", scene, "-o", "-", "--device", "cpu");
        if (outcome.status == 0) {
            ck_assert_int_gt(mebibytes, limits[_i].lowest);
            ck_assert(
                same_bytes((struct bytes){(uint8_t *)outcome.out, outcome.out_size}, expected));
            return;
        }
        ck_assert_msg(outcome.status == 2 || outcome.status == 3, "%d MiB: status %d: %.1000s",
                      mebibytes, outcome.status, outcome.err);
        assert_contains(outcome.err, "out of memory");
    }
}
END_TEST

/* A new mix of effects has to be compiled, and LLVM does not survive a failed allocation. */
START_TEST(a_worker_that_runs_out_in_the_driver_says_so) {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    struct service service = service_start(WORDS("--worker-memory", "1", "--device", "cpu"));
    json_t *problem = problem_of(post(&service, "?water.rain=true", SCENE), 413, "too_large");
    assert_contains(string_in(problem, "detail"), "--worker-memory");
    service_stop(&service, SIGTERM);
}
END_TEST

static long resident_mebibytes(pid_t process) {
    const char *status = TEST_RUN("cat", FORMAT("/proc/%d/status", process)).out;
    return strtol(strstr(status, "VmRSS:") + strlen("VmRSS:"), NULL, 10) >> 10;
}

/* The art's texture alone takes 100 MiB. */
START_TEST(an_idle_worker_gives_a_large_render_back) {
    struct service service = service_start(WORDS("--workers", "1", "--device", "cpu"));
    const pid_t worker = service_worker(&service, 0);
    const long warm = resident_mebibytes(worker);
    struct text rows = {test_scope()};
    for (int row = 0; row < 40; row++)
        text_add(&rows, "%s\"~.......................................\"", row ? "," : "");
    picture_of(post(&service, "?output.format=png",
                    FORMAT("{\"tilemap\": {\"rows\": [%s], \"tile_size\": 128}}", rows.data)));
    WAIT_UNTIL(resident_mebibytes(worker) < warm + 60);
    service_stop(&service, SIGTERM);
}
END_TEST
#endif

/* A slow machine may let the worker idle, and forget, between two requests. */
static bool is_kept(const struct service *service, const char *path) {
    bool kept = false;
    for (int step = 0; step < 4 && !kept; step++) {
        const char *query = FORMAT("?output.format=png&sky.clouds=0.%d1", step);
        struct answer answer = post(service, query, FORMAT("@%s", path));
        picture_of(answer);
        kept = !strstr(answer.headers, "prepare;dur=");
    }
    return kept;
}

/* The padding is no part of any file that is read from the body. */
START_TEST(a_kept_still_counts_its_body) {
    const char *folder = test_folder(), *tar = new_file("maps.tar", "");
    const char *scene = test_write_text(folder, "scene.json", SCENE);
    struct service service = service_start(WORDS("--limit", "text=256M"));
    ck_assert_int_eq(TEST_RUN("tar", "-cf", tar, "-C", folder, "scene.json").status, 0);
    const char *body = _i ? tar : scene, *padded = new_file("padded", "");
    TEST_RUN("sh", "-c", "(cat \"$0\"; head -c 130M /dev/zero | tr '\\0' ' ') >\"$1\"", body,
             padded);
    ck_assert(!is_kept(&service, padded));
    ck_assert(is_kept(&service, body));
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("memory");
    TCase *tests = tcase_create("memory");
    tcase_set_timeout(tests, 120);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_loop_test(tests, a_low_ulimit_is_named, 0, COUNT(limits));
    tcase_add_test(tests, a_worker_that_runs_out_in_the_driver_says_so);
    tcase_add_test(tests, an_idle_worker_gives_a_large_render_back);
#endif
    tcase_add_loop_test(tests, a_kept_still_counts_its_body, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
