#include "api/files/json_view.h"

#include "api/files/bytes.h"
#include "api/files/json.h"
#include "render/base/text.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static struct json_view peek(const char *text, size_t size) {
    struct file file = {"a.json", {scope_copy(test_scope(), text, size), size}};
    return view_peek(test_scope(), scope_copy(test_scope(), &file, sizeof file));
}

static void add_value(struct text *text, unsigned *seed, int depth) {
    static const char *const scalars[] = {
        "0",     "-17",  "2.5",     "-1e3",          "1.5E-2",         "true",
        "false", "\"\"", "\"]},\"", "\"a\\\"\\\\\"", "\"\\u00e9\\n\"", "null"};
    int kind = depth == 0 ? 0 : depth > 4 ? 2 : rand_r(seed) % 4;
    if (kind >= 2) {
        text_add(text, "%s", scalars[rand_r(seed) % COUNT(scalars)]);
        return;
    }
    text_add(text, kind ? "[" : "{");
    for (int i = 0, count = rand_r(seed) % 9; i < count; i++) {
        text_add(text, "%s%s", i ? "," : "", rand_r(seed) % 2 ? "\r\n\t" : "");
        if (!kind)
            text_add(text, "\"k%d\" : ", i);
        add_value(text, seed, depth + 1);
    }
    text_add(text, kind ? " ]" : "}");
}

static void read_as_list(struct scope *scope, void *value) {
    (void)scope;
    view_first(*(struct json_view *)value);
}

static void read_as_object(struct scope *scope, void *value) {
    (void)scope;
    view_key(*(struct json_view *)value, "k0");
}

static void read_as_number(struct scope *scope, void *value) {
    (void)scope;
    view_number(*(struct json_view *)value, 0);
}

static void read_as_string(struct scope *scope, void *value) {
    view_string(scope, *(struct json_view *)value, NULL);
}

static void read_as_flag(struct scope *scope, void *value) {
    (void)scope;
    view_flag(*(struct json_view *)value, false);
}

static void assert_refused(void (*read)(struct scope *, void *), struct json_view view) {
    ck_assert_int_eq(test_failure(read, &view).code, ERROR_WRONG_TYPE);
}

/* Each value reads as its own type, and as no other. */
static void assert_same(struct json_view view, json_t *json) {
    if (json_is_array(json)) {
        size_t count = 0;
        view_each (item, view)
            assert_same(item, json_array_get(json, count++));
        ck_assert_uint_eq(count, json_array_size(json));
    } else {
        assert_refused(read_as_list, view);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json, key, value) {
        ck_assert_int_eq(view_optional(view, key).at == NULL, json_is_null(value));
        assert_same(view_key(view, key), value);
    }
    if (!json_is_object(json))
        assert_refused(read_as_object, view);
    if (json_is_number(json))
        ck_assert_double_eq(view_number(view, 0), json_number_value(json));
    else
        assert_refused(read_as_number, view);
    if (json_is_string(json))
        ck_assert_str_eq(view_string(test_scope(), view, NULL), json_string_value(json));
    else
        assert_refused(read_as_string, view);
    if (json_is_boolean(json))
        ck_assert_int_eq(view_flag(view, json_is_false(json)), json_is_true(json));
    else
        assert_refused(read_as_flag, view);
}

START_TEST(it_reads_what_jansson_reads) {
    unsigned seed = (unsigned)_i;
    struct text text = {.scope = test_scope()};
    add_value(&text, &seed, 0);
    struct json_view root = peek(text.data, text.size);
    ck_assert_ptr_nonnull(root.at);
    assert_same(root, json_peek(test_scope(), bytes_of(text.data)));
}
END_TEST

START_TEST(a_remembered_file_vouches_for_no_other_bytes) {
    char text[] = "{\"a\": [1, 2]}";
    struct file file = {"a.json", bytes_of(text)}, start = {"a.json", {file.bytes.data, 8}};
    struct scope *scope = scope_create_child(test_scope());
    view_remember(scope, &file);
    ck_assert(view_number(view_first(view_key(view_peek(scope, &file), "a")), 0) == 1);
    ck_assert_ptr_null(view_peek(scope, &start).at);
    scope_destroy(scope);
    *strchr(text, ']') = ',';
    ck_assert_ptr_null(view_peek(test_scope(), &file).at);
}
END_TEST

START_TEST(no_part_of_a_document_passes) {
    const char whole[] = "\xef\xbb\xbf{\"a\": [1.5e+3, -2, true, {\"b\\\"\": null}], \"c\": false}";
    for (size_t size = 0; size < sizeof whole; size++)
        ck_assert_int_eq(peek(whole, size).at != NULL, size == sizeof whole - 1);
}
END_TEST

START_TEST(bad_syntax_does_not_pass) {
    const char *const texts[] = {"{\"a\":1,}",    "{\"a\":[1,]}", "{\"a\" 1}",  "{\"a\":[1}}",
                                 "{\"a\":1.}",    "{\"a\":tru}",  "{a:1}",      "{} x",
                                 "{\"a\":[1 2]}", "[]",           "{\"a\":-e}", "{\"a\":/**/1}"};
    for (size_t i = 0; i < COUNT(texts); i++)
        ck_assert_msg(!peek(texts[i], strlen(texts[i])).at, "%s", texts[i]);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("json_view");
    tcase_add_loop_test(tests, it_reads_what_jansson_reads, 0, 40);
    tcase_add_test(tests, a_remembered_file_vouches_for_no_other_bytes);
    tcase_add_test(tests, no_part_of_a_document_passes);
    tcase_add_test(tests, bad_syntax_does_not_pass);
    Suite *suite = suite_create("json_view");
    suite_add_tcase(suite, tests);
    return suite;
}
