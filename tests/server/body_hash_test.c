#include "api/files/bytes.h"
#include "api/files/multipart.h"
#include "render/base/random.h"
#include "render/base/text.h"
#include "server/http/body_hash.h"
#include "tests/support/suite.h"

#define HEAD "\r\nContent-Disposition: form-data; name=a\r\n\r\n"

struct form {
    const char *type;
    struct bytes body;
    struct parts parts;
};

/* Each @ stands for the boundary. */
static struct form form_of(const char *pattern, const char *boundary) {
    struct text body = {.scope = test_scope()};
    for (; *pattern; pattern++)
        text_add(&body, "%.*s", *pattern == '@' ? 99 : 1, *pattern == '@' ? boundary : pattern);
    return (struct form){scope_format(test_scope(), "multipart/form-data; boundary=%s", boundary),
                         bytes_of(text_string(&body))};
}

static struct digest digest_of(const struct form *form, size_t step) {
    struct body_hash *hash = body_hash_create(test_scope(), (struct digest){0}, form->type);
    for (size_t at = 0; at < form->body.size; at += step) {
        size_t rest = form->body.size - at;
        body_hash_add(hash, (struct bytes){form->body.data + at, rest < step ? rest : step});
    }
    return body_hash_finish(hash);
}

static bool agree(struct form a, struct form b, size_t step) {
    return memcmp(digest_of(&a, a.body.size).bytes, digest_of(&b, step).bytes,
                  sizeof(struct digest)) == 0;
}

START_TEST(neither_the_boundary_nor_the_chunks_count) {
    const char *pattern = "--@" HEAD "one\r\r\n-\r\n--\r\r\n--@" HEAD "two\r\n--@--\r\n";
    for (size_t step = 1; step < 200; step++)
        ck_assert(agree(form_of(pattern, "x"), form_of(pattern, "----long"), step));
}
END_TEST

START_TEST(a_delimiter_may_lie_across_the_windows_end) {
    for (int size = 16200; size < 16400; size++) {
        const char *pattern = scope_format(test_scope(), "--@" HEAD "%*s\r\n--@--", size, "");
        ck_assert(agree(form_of(pattern, "x"), form_of(pattern, "----long"), 5000));
    }
}
END_TEST

START_TEST(where_a_part_ends_counts) {
    ck_assert(!agree(form_of("--@" HEAD "a\r\n--@\r\n" HEAD "b\r\n--@--", "x"),
                     form_of("--@" HEAD "a\r\n\r\n--@" HEAD "b\r\n--@--", "x"), 7));
}
END_TEST

START_TEST(a_boundary_inside_a_file_counts) {
    const char *pattern = "--@" HEAD "a\r\n--@z\r\n--@--";
    ck_assert(!agree(form_of(pattern, "x"), form_of(pattern, "y"), 7));
}
END_TEST

static void read_form(struct scope *scope, void *context) {
    struct form *form = context;
    form->parts = multipart_read(scope, form->type, form->body);
}

START_TEST(forms_that_agree_have_the_same_parts) {
    static const char *const pieces[] = {
        ("\r\n--@" HEAD), "\r\n--@", "--@", "\r\n--x", "\r\n", "\r", "--", "-", " ", "x"};
    int agreed = 0;
    for (uint32_t seed = 0; seed < 2000; seed++) {
        struct text pattern = {.scope = test_scope()};
        text_add(&pattern, "%s--@" HEAD, seed % 5 ? "" : "x");
        for (uint32_t i = 0; i < seed % 7; i++)
            text_add(&pattern, "%s", pieces[random_mix(seed, i) % COUNT(pieces)]);
        text_add(&pattern, "\r\n--@--");
        struct form a = form_of(pattern.data, "x"), b = form_of(pattern.data, "x-");
        ck_assert(agree(a, a, 1 + seed % 11));
        if (!agree(a, b, 1 + seed % 11))
            continue;
        agreed++;
        struct error error;
        ck_assert(scope_try(test_scope(), read_form, &a, &error) ==
                  scope_try(test_scope(), read_form, &b, &error));
        ck_assert_uint_eq(a.parts.count, b.parts.count);
        for (size_t i = 0; i < a.parts.count; i++) {
            ck_assert_uint_eq(a.parts.items[i].bytes.size, b.parts.items[i].bytes.size);
            ck_assert(bytes_hold_at(a.parts.items[i].bytes, 0, b.parts.items[i].bytes));
        }
    }
    ck_assert_int_gt(agreed, 200);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("body_hash");
    TCase *tests = tcase_create("body_hash");
    tcase_add_test(tests, neither_the_boundary_nor_the_chunks_count);
    tcase_add_test(tests, a_delimiter_may_lie_across_the_windows_end);
    tcase_add_test(tests, where_a_part_ends_counts);
    tcase_add_test(tests, a_boundary_inside_a_file_counts);
    tcase_add_test(tests, forms_that_agree_have_the_same_parts);
    suite_add_tcase(suite, tests);
    return suite;
}
