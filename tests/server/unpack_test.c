#include "api/files/bytes.h"
#include "api/files/json.h"
#include "tests/server/harness.h"

static const struct file files[] = {
    {"maps/a \"1\".tmx", BYTES("<map/>")},
    {"art/tiles \xc3\xa9.bin", BYTES("\0\xff\xfe\n")},
    {"empty", BYTES("")},
};

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    for (size_t i = 0; i < COUNT(files); i++)
        test_write(".", FORMAT("game/%s", files[i].path), files[i].bytes);
    test_write_text(".", "game/.DS_Store", "litter");
    ck_assert_int_eq(TEST_RUN("zip", "-r", "game.zip", "game").status, 0);
    ck_assert_int_eq(TEST_RUN("tar", "czf", "game.tgz", "game").status, 0);
}

static struct answer unpack(const struct service *service, const char *body) {
    return ask(service, "/v1/unpack", WORDS("--data-binary", body));
}

START_TEST(the_files_come_back_without_their_top_folder) {
    struct service service = service_start(NULL);
    const char *const bodies[] = {"@game.zip", "@game.tgz", "@game.zip"};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        struct answer answer = unpack(&service, bodies[i]);
        assert_contains(answer.headers, "Content-Type: application/json\r\n");
        assert_contains(answer.headers, "Tarn-Cache: bypass\r\n");
        json_t *found = json_object_get(json_peek(test_scope(), answer.body), "files");
        ck_assert_uint_eq(json_object_size(found), COUNT(files));
        for (size_t j = 0; j < COUNT(files); j++) {
            const char *text = string_in(found, files[j].path);
            struct bytes content;
            ck_assert_msg(text, "%s", files[j].path);
            ck_assert(base64_read(test_scope(), bytes_of(text), &content));
            ck_assert(same_bytes(content, files[j].bytes));
        }
    }
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(what_is_no_sound_archive_is_refused) {
    struct service service = service_start(WORDS("--limit", "unpacked=64K"));
    const char *const others[] = {SCENE, ""};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_contains(
            string_in(problem_of(unpack(&service, others[i]), 400, "bad_upload"), "detail"),
            "not a zip or tar");
    test_write(".", "cut.zip", (struct bytes){test_read("game.zip").data, 100});
    problem_of(unpack(&service, "@cut.zip"), 400, "bad_upload");
    test_write_text(".", "large", FORMAT("%*s", 100 << 10, ""));
    ck_assert_int_eq(TEST_RUN("zip", "large.zip", "large").status, 0);
    problem_of(unpack(&service, "@large.zip"), 413, "too_large");
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("unpack");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_test(tests, the_files_come_back_without_their_top_folder);
    tcase_add_test(tests, what_is_no_sound_archive_is_refused);
    Suite *suite = suite_create("unpack");
    suite_add_tcase(suite, tests);
    return suite;
}
