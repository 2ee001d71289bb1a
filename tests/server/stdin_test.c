#include "tests/server/harness.h"
#include "tests/support/png_file.h"

#define DUCKED                                                                                     \
    "{\"tilemap\": {\"rows\": [\"..~~\"]}, \"output\": {\"frames\": 2},"                           \
    " \"sprites\": [{\"image\": \"art/duck.png\", \"x\": 20, \"y\": 20}]}"

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    setenv("no_proxy", "*", true);
    test_write(".", "art/duck.png", test_png_of_positions(8, 8));
    test_write_text(".", "scene.json",
                    FORMAT("%*s", 200 << 10, DUCKED)); /* more than a pipe holds */
}

static struct test_outcome piped(const char *file, const char *const *words) {
    return test_run(joined(WORDS("sh", "-c", "cat \"$0\" | \"$@\"", file, test_program()), words));
}

static void assert_renders_like(const char *file, const char *const *options) {
    struct test_outcome outcome =
        piped(file, joined(WORDS("render", "-", "-o", "out.png"), options));
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    ck_assert(same_bytes(test_read("out.png"), rendered(file, NULL)));
}

START_TEST(a_piped_input_renders_as_its_file_does) {
    ck_assert_int_eq(TEST_RUN("zip", "-r", "all.zip", "scene.json", "art").status, 0);
    struct service service = service_start(NULL);
    const char *const files[] = {"scene.json", "all.zip", "art/duck.png"};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_renders_like(files[i], NULL);
        assert_renders_like(files[i], WORDS("--server", service.url));
    }
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(the_file_behind_it_is_never_written_over) {
    struct bytes art = test_read("art/duck.png");
    struct test_outcome outcome =
        TEST_RUN("sh", "-c", "\"$0\" render - -o art/duck.png <art/duck.png", test_program());
    ck_assert_int_eq(outcome.status, 2);
    ck_assert(same_bytes(test_read("art/duck.png"), art));
}
END_TEST

START_TEST(it_is_inspected_too) {
    struct test_outcome outcome = piped("scene.json", WORDS("inspect", "-"));
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    assert_contains(outcome.out, "\"art/duck.png\"");
}
END_TEST

/* The output's kind depends on the scene, which is then needed twice. */
START_TEST(its_frames_go_to_a_folder) {
    const char *const outputs[][2] = {{"new", "new/new-0002.png"}, {".", "water-0002.png"}};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        struct test_outcome outcome = piped("scene.json", WORDS("render", "-", "-o", outputs[i][0],
                                                                "--set", "output.format=frames"));
        ck_assert_msg(outcome.status == 0, "%s", outcome.err);
        ck_assert(is_png(test_read(outputs[i][1])));
    }
}
END_TEST

static void assert_refused(struct test_outcome outcome, const char *words) {
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, words);
}

START_TEST(mistakes_are_explained) {
    assert_refused(piped(new_file("bad", "{\n,}"), WORDS("inspect", "-")), "<stdin>:2: ");
    assert_refused(piped("/dev/null", WORDS("inspect", "-")), "Standard input is empty");
    assert_refused(piped("scene.json", WORDS("inspect", "-", "--limit", "body=1K")), "\"body\"");
    const char *const *const lines[] = {WORDS("render", "-", "-o", "a.png", "--watch"),
                                        WORDS("render", "-", "-o", "previews/"),
                                        WORDS("render", "scene.json", "-", "-o", "previews/")};
    for (size_t i = 0; i < COUNT(lines); i++)
        assert_refused(piped("scene.json", lines[i]), "Standard input");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("stdin");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_test(tests, a_piped_input_renders_as_its_file_does);
    tcase_add_test(tests, the_file_behind_it_is_never_written_over);
    tcase_add_test(tests, it_is_inspected_too);
    tcase_add_test(tests, its_frames_go_to_a_folder);
    tcase_add_test(tests, mistakes_are_explained);
    Suite *suite = suite_create("stdin");
    suite_add_tcase(suite, tests);
    return suite;
}
