#include "api/scene/request.h"

#include "api/files/bytes.h"
#include "api/files/json.h"
#include "render/base/random.h"
#include "render/base/text.h"
#include "tests/support/png_file.h"
#include "tests/support/suite.h"

#define FORM "multipart/form-data; boundary=B"
#define PART(parameters, content)                                                                  \
    "--B\r\nContent-Disposition: form-data; " parameters "\r\n\r\n" content "\r\n"
#define END "--B--\r\n"
#define PNG "\x89PNG"

static struct request upload(const char *type, const char *body) {
    return request_from_upload(test_scope(), type, bytes_of(body));
}

static void try_form(struct scope *scope, void *body) {
    request_from_upload(scope, FORM, *(struct bytes *)body);
}

static const char *const types[] = {NULL, "application/json", "application/x-www-form-urlencoded"};

START_TEST(a_body_is_a_scene_whatever_its_type) {
    struct request request = upload(types[_i], "{}");
    ck_assert_uint_eq(request.scene->bytes.size, 2);
    ck_assert_ptr_null(request.map);
}
END_TEST

START_TEST(a_body_may_be_an_image_or_empty) {
    ck_assert_ptr_nonnull(upload("image/png", PNG).map);
    ck_assert_ptr_null(upload(NULL, "").scene);
}
END_TEST

static const char *const form_types[] = {
    FORM, FORM "; charset=utf-8", "Multipart/Form-Data;charset=\"a;boundary=C\"; BOUNDARY=\"B\""};

START_TEST(parts_become_the_scene_and_files) {
    const char *body = "preamble\r\n" PART("name=scene", "{}")
        PART("filename=\"m.tmx\"; name=\"maps/m.tmx\"", "<map/>")
            PART("name=\"x\"; filename=\"a; \\\"b\\\".png\"", PNG)
                PART("name=\"unchosen\"; filename=\"\"", "") END;
    struct request request = upload(form_types[_i], body);
    ck_assert_ptr_eq(request.scene->bytes.data, strstr(body, "{}"));
    ck_assert_str_eq(path_resolve(test_scope(), request.scene->path, "a"), "a");
    ck_assert_str_eq(request.map->path, "maps/m.tmx");
    ck_assert_uint_eq(bundle_count(request.files), 2);
    ck_assert_str_eq(bundle_file(request.files, 1)->path, "a; \"b\".png");
}
END_TEST

static const struct {
    const char *body, *map;
} choices[] = {
    {PART("name=a.png", PNG) PART("name=b.txt", "notes") END, "a.png"},
    {PART("name=a.png", PNG) PART("name=b.png", PNG) END, "none"},
    {PART("name=a.png", PNG) PART("name=t.tsx", "<tileset/>") PART("name=m.xml", "<map>") END,
     "m.xml"},
    {PART("name=a.png", PNG) PART("name=a.tmx", "<map/>") PART("name=b.tmx", "<map/>") END, "none"},
    {PART("name=a.png", PNG) PART("name=damaged.tmx", "?") END, "damaged.tmx"},
    {END, "none"},
};

START_TEST(the_map_is_chosen_only_without_doubt) {
    const struct file *map = upload(FORM, choices[_i].body).map;
    ck_assert_str_eq(map ? map->path : "none", choices[_i].map);
}
END_TEST

START_TEST(a_scene_may_come_as_a_file) {
    struct request request = upload(FORM, PART("name=f; filename=s.json", "{\"tilemap\": 1}") END);
    ck_assert_str_eq(request.scene->path, "s.json");
}
END_TEST

static const char *const bad_forms[] = {
    PART("name=scene", "{}") PART("name=scene", "{}") END,
    PART("name=a.png", "1") PART("name=a.png", "2") END,
    PART("name=seed", "2") END,
    ("--B\r\n\r\nno headers\r\n" END),
};

START_TEST(a_malformed_form_is_refused) {
    struct bytes body = bytes_of(bad_forms[_i]);
    ck_assert_int_eq(test_failure(try_form, &body).code, ERROR_BAD_UPLOAD);
}
END_TEST

START_TEST(every_cut_is_noticed) {
    struct bytes whole = bytes_of(PART("name=scene", "{}") PART("name=a.png", PNG) "--B--");
    for (size_t size = 0; size < whole.size; size++) {
        struct bytes cut = {scope_copy(test_scope(), whole.data, size), size};
        assert_contains(test_failure(try_form, &cut).detail, "cut off");
    }
}
END_TEST

START_TEST(content_that_resembles_a_boundary_is_kept) {
    static const char *const pieces[] = {"\r\n", "\r", "-", "--", "\r\n--Bx", "\r\n\r\n", "x"};
    for (uint32_t seed = 0; seed < 300; seed++) {
        struct text text = {.scope = test_scope()};
        for (uint32_t i = 0; i < seed % 9; i++)
            text_add(&text, "%s", pieces[random_mix(seed, i) % COUNT(pieces)]);
        const char *body =
            scope_format(test_scope(), PART("name=a.bin", "%s") END, text_string(&text));
        struct bytes bytes = bundle_file(upload(FORM, body).files, 0)->bytes;
        ck_assert_uint_eq(bytes.size, text.size);
        ck_assert_mem_eq(bytes.data, text_string(&text), text.size);
    }
}
END_TEST

START_TEST(a_path_is_a_scene_or_stands_for_one) {
    struct scope *scope = test_scope();
    const char *folder = test_folder();
    ck_assert(request_from_path(scope, test_write_text(folder, "a", "{broken")).scene);
    ck_assert(request_from_path(scope, test_write_text(folder, "b", "<map/>")).map);
    ck_assert(request_from_path(scope, test_write(folder, "c", test_png_of_positions(1, 1))).map);
}
END_TEST

static const struct {
    const char *body, *path;
} names[] = {
    {PART("name=\"%22a%22%0A.png\"", PNG) END, "\"a\"\n.png"},
    {PART("name=f; filename=\"%22a%20b%2.png%\"", PNG) END, "\"a%20b%2.png%"},
    {PART("name=f; filename=\"=?utf-8?B?w6kucG5n?=\"; filename*=utf-8''%C3%A9.png", PNG) END,
     "é.png"},
};

START_TEST(names_are_read_as_clients_escape_them) {
    ck_assert_str_eq(upload(FORM, names[_i].body).map->path, names[_i].path);
}
END_TEST

START_TEST(a_parsed_scene_counts_towards_its_scope) {
    struct text list = {.scope = test_scope()};
    for (int i = 0; i < 10000; i++)
        text_add(&list, "%s{}", i ? "," : "[");
    text_add(&list, "]");
    struct scope *scope = scope_create_child(test_scope());
    json_read(scope, &(struct file){"scene", bytes_of(text_string(&list))});
    ck_assert_uint_gt(scope_size(scope), 50 * list.size);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("request");
    tcase_add_loop_test(tests, a_body_is_a_scene_whatever_its_type, 0, COUNT(types));
    tcase_add_test(tests, a_body_may_be_an_image_or_empty);
    tcase_add_loop_test(tests, parts_become_the_scene_and_files, 0, COUNT(form_types));
    tcase_add_loop_test(tests, the_map_is_chosen_only_without_doubt, 0, COUNT(choices));
    tcase_add_test(tests, a_scene_may_come_as_a_file);
    tcase_add_loop_test(tests, a_malformed_form_is_refused, 0, COUNT(bad_forms));
    tcase_add_test(tests, every_cut_is_noticed);
    tcase_add_test(tests, content_that_resembles_a_boundary_is_kept);
    tcase_add_test(tests, a_path_is_a_scene_or_stands_for_one);
    tcase_add_loop_test(tests, names_are_read_as_clients_escape_them, 0, COUNT(names));
    tcase_add_test(tests, a_parsed_scene_counts_towards_its_scope);
    Suite *suite = suite_create("request");
    suite_add_tcase(suite, tests);
    return suite;
}
