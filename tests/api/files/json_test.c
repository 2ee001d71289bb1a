#include "api/files/json.h"

#include "api/files/bytes.h"
#include "tests/support/suite.h"

static void read_json(struct scope *scope, void *text) {
    json_read(scope, &(struct file){"s.json", bytes_of(text)});
}

static const struct {
    char *text;
    enum error_code code;
    int line;
    const char *words;
} faults[] = {
    {" ", ERROR_BAD_JSON, 1, "empty"},
    {"{\n\"a\": 1,\n}", ERROR_BAD_JSON, 3, "comma"},
    {"{“a”: 1}", ERROR_BAD_JSON, 1, "typographic"},
    {"{\xc2\xa0}", ERROR_BAD_JSON, 1, "no-break"},
    {"```json\n{}\n```", ERROR_BAD_JSON, 1, "Markdown"},
    {"[1, ]", ERROR_BAD_JSON, 1, "comma"},
    {"{\n// note\n}", ERROR_BAD_JSON, 2, "comments"},
    {"{'a': 1}", ERROR_BAD_JSON, 1, "single quotes"},
    {"{\"a\": [1", ERROR_BAD_JSON, 1, "ends too early"},
    {"{\"a\": \"art\\lake\"}", ERROR_BAD_JSON, 1, "backslash"},
    {"\xff\xfe{", ERROR_BAD_JSON, 1, "UTF-16"},
    {"{\"a\": \"\xe9 \"}", ERROR_BAD_JSON, 1, "UTF-8"},
    {"{\"a\" 1}", ERROR_BAD_JSON, 1, "':' expected"},
    {"{\"seed\": 1,\n\"seed\": 2}", ERROR_REPEATED_KEY, 2, "seed"},
};

START_TEST(a_fault_has_its_line_and_cause) {
    struct error error = test_failure(read_json, faults[_i].text);
    ck_assert_int_eq(error.code, faults[_i].code);
    ck_assert_int_eq(error.line, faults[_i].line);
    ck_assert_str_eq(error.file, "s.json");
    assert_contains(error.detail, faults[_i].words);
}
END_TEST

START_TEST(a_byte_order_mark_is_skipped) {
    struct file file = {"s.json", bytes_of("\xef\xbb\xbf{\"a\": 7}\r\n")};
    ck_assert_int_eq(json_integer_value(json_object_get(json_read(test_scope(), &file), "a")), 7);
}
END_TEST

static const char *const good_urls[] = {
    "data:image/png;base64,YSBiJQ==", "DATA:;BASE64,YSBi\nJQ==", "data:text/xml,a%20b%"};

START_TEST(data_urls_give_their_bytes) {
    struct bytes bytes = data_url_read(test_scope(), good_urls[_i], (struct place){0});
    ck_assert_uint_eq(bytes.size, 4);
    ck_assert_mem_eq(bytes.data, "a b%", 4);
}
END_TEST

static void read_url(struct scope *scope, void *url) {
    data_url_read(scope, url, (struct place){.pointer = "/files/a"});
}

static char *const bad_urls[] = {"duck.png", "data:", "data:;base64,YSB*", "data:;base64,YSBiJ"};

START_TEST(bad_data_urls_are_refused) {
    struct error error = test_failure(read_url, bad_urls[_i]);
    ck_assert_int_eq(error.code, ERROR_BAD_VALUE);
    ck_assert_str_eq(error.pointer, "/files/a");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("json");
    tcase_add_loop_test(tests, a_fault_has_its_line_and_cause, 0, COUNT(faults));
    tcase_add_test(tests, a_byte_order_mark_is_skipped);
    tcase_add_loop_test(tests, data_urls_give_their_bytes, 0, COUNT(good_urls));
    tcase_add_loop_test(tests, bad_data_urls_are_refused, 0, COUNT(bad_urls));
    Suite *suite = suite_create("json");
    suite_add_tcase(suite, tests);
    return suite;
}
