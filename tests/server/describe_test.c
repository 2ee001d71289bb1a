#include "api/files/bytes.h"
#include "api/scene/cursor.h"
#include "server/http/routes.h"
#include "tests/server/harness.h"

static const char *described(const char *name) {
    struct test_outcome outcome = TARN("describe", name);
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    return outcome.out;
}

static json_t *parsed(const char *text) {
    return json_read(test_scope(), &(struct file){"output", bytes_of(text)});
}

static json_t *at(json_t *json, const char *const *keys) {
    for (; *keys; keys++)
        json = json_object_get(json, *keys);
    return json;
}

static void check_scene(struct scope *scope, void *root) {
    (void)scope;
    cursor_check(root);
}

START_TEST(a_real_validator_agrees_with_tarn) {
    struct test_outcome outcome = TEST_RUN("/usr/bin/python3", "tests/server/verdicts.py",
                                           new_file("schema.json", described("schema")));
    ck_assert_msg(outcome.status == 0, "%.3000s", outcome.err);
    struct document document = {test_scope(), .types = catalog_create(test_scope())->types};
    json_t *verdicts = parsed(outcome.out), *pair = NULL;
    size_t index = 0, accepted = 0;
    json_array_foreach (verdicts, index, pair) {
        struct cursor root = cursor_root(&document, json_array_get(pair, 0),
                                         json_object_get(document.types, "scene"));
        struct error error = {0};
        bool valid = scope_try(test_scope(), check_scene, &root, &error);
        if (valid != json_is_true(json_array_get(pair, 1)))
            ck_abort_msg("%.2000s: %s", json_dumps(pair, 0), error.detail);
        accepted += valid;
    }
    ck_assert_uint_gt(accepted, 300);
    ck_assert_uint_gt(index - accepted, 300);
}
END_TEST

START_TEST(the_service_has_the_documented_routes_and_no_others) {
    struct service service = service_start(NULL);
    service_worker(&service, 0);
    json_t *paths = at(parsed(described("openapi")), WORDS("paths")), *item = NULL;
    const char *path = NULL, *manual = text_of("docs/service.md");
    json_object_foreach (paths, path, item) {
        bool is_post = json_object_get(item, "post");
        struct answer answer = ask(&service, path, is_post ? WORDS("-d", "{") : NULL);
        ck_assert_int_eq(answer.status, is_post ? 400 : 200);
        json_t *content = at(item, WORDS("get", "responses", "200", "content"));
        if (!is_post)
            assert_contains(answer.headers, json_object_iter_key(json_object_iter(content)));
        assert_contains(manual, FORMAT("`%s %s`", is_post ? "POST" : "GET", path));
    }
    struct operations operations = routes_operations(test_scope());
    vector_each (operation, &operations)
        ck_assert_ptr_nonnull(json_object_get(paths, operation->path));
    ck_assert_str_eq((const char *)ask(&service, "/v1/styles", NULL).body.data,
                     described("styles"));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(every_error_code_is_documented_with_its_status) {
    json_t *codes = at(parsed(described("openapi")),
                       WORDS("components", "schemas", "problem", "properties", "code", "oneOf"));
#define X(constant, name, blame, title)                                                            \
    ck_assert_pstr_eq(string_in(json_array_get(codes, constant), "const"), name);
    ERROR_CODES(X)
#undef X
    json_t *status = json_object_get(json_array_get(codes, ERROR_NO_ROUTE), "x-status");
    ck_assert_int_eq(json_integer_value(status), 404);
}
END_TEST

START_TEST(the_list_and_the_reference_hold_every_parameter) {
    json_t *list = parsed(described("effects")), *header = NULL, *parameter = NULL;
    const struct catalog *catalog = catalog_create(test_scope());
    const char *reference = described("reference"), *effect = NULL, *name = NULL;
    json_object_foreach (catalog->effects, effect, header) {
        json_t *parameters = json_object_get(header, "parameters");
        json_object_foreach (parameters, name, parameter) {
            const char *type = string_in(parameter, "type");
            ck_assert(
                json_equal(parameter, at(list, WORDS("effects", effect, "parameters", name))));
            ck_assert(!json_object_get(catalog->types, type) || at(list, WORDS("types", type)));
            assert_contains(strstr(reference, FORMAT("### %s\n", effect)),
                            FORMAT("| `%s` |", name));
        }
    }
    ck_assert(json_is_true(at(list, WORDS("effects", "sky", "scene"))));
    ck_assert_int_eq(TARN("describe", "weather").status, 2);
    assert_contains(TARN("describe", "weather").err, "bash");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("describe");
    TCase *tests = tcase_create("describe");
    tcase_add_test(tests, a_real_validator_agrees_with_tarn);
    tcase_add_test(tests, the_service_has_the_documented_routes_and_no_others);
    tcase_add_test(tests, every_error_code_is_documented_with_its_status);
    tcase_add_test(tests, the_list_and_the_reference_hold_every_parameter);
    suite_add_tcase(suite, tests);
    return suite;
}
