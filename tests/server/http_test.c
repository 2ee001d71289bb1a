#include "render/base/limits.h"
#include "render/base/random.h"
#include "tests/server/harness.h"

#define ROWS "\"tilemap\":{\"rows\":[\"..~~\",\".~~~\"]}"
#define SPRITE_SCENE(image)                                                                        \
    "{" ROWS ",\"output\":{\"frames\":2},\"sprites\":[{\"image\":\"" image "\",\"x\":60,\"y\":30}" \
    "]}"

static struct service service;

static void start(void) {
    service = service_start(NULL);
}

static void stop(void) {
    service_stop(&service, SIGTERM);
}

static struct bytes small_picture(void) {
    return rendered(new_file("scene.json", SCENE),
                    WORDS("--set", "output.format=png", "--set", "output.region=[40,0,16,16]"));
}

START_TEST(json_gives_the_command_lines_bytes) {
    struct answer answer = post(&service, "", SCENE);
    ck_assert(same_bytes(picture_of(answer), rendered(new_file("scene.json", SCENE), NULL)));
    const char *renderer = strstr(service_line(&service, " ready on ", 0), " on ") + strlen(" on ");
    assert_contains(answer.headers, FORMAT("Tarn-Renderer: %s\r\n", renderer));
    assert_contains(answer.headers, ", misses=0\r\n");
    ck_assert_ptr_null(strstr(answer.headers, "hits=0,"));
}
END_TEST

START_TEST(a_guess_is_named) {
    const char *folder = test_folder();
    const char *scene = test_write_text(folder, "scene.json", SPRITE_SCENE("C:/a\\r\\nb/boat.png"));
    const char *boat = test_write(folder, "boat.png", small_picture());
    /* A fresh render, the cache, and the kept still. */
    const char *clouds[] = {"0.5", "0.5", "0.6"};
    for (size_t i = 0; i < COUNT(clouds); i++) {
        struct answer answer =
            ask(&service, FORMAT("/v1/render?output.format=png&sky.clouds=%s", clouds[i]),
                WORDS("-F", FORMAT("scene=@%s", scene), "-F", FORMAT("boat.png=@%s", boat)));
        assert_contains(answer.headers, "Tarn-Guessed: C%3A/a%0D%0Ab/boat.png=boat.png\r\n");
    }
    assert_contains(TARN("render", scene, "-o", "/dev/null", "--server", service.url).err, "Took ");
    ck_assert_ptr_null(strstr(post(&service, "", SCENE).headers, "Tarn-Guessed"));
}
END_TEST

START_TEST(a_form_gives_the_command_lines_bytes) {
    const char *folder = test_folder();
    const char *scene = test_write_text(folder, "scene.json", SPRITE_SCENE("art/boat.png"));
    const char *boat = test_write(folder, "art/boat.png", small_picture());
    struct answer answer =
        ask(&service, "/v1/render",
            WORDS("-F", FORMAT("scene=@%s", scene), "-F", FORMAT("art/boat.png=@%s", boat)));
    ck_assert(same_bytes(picture_of(answer), rendered(scene, NULL)));
}
END_TEST

START_TEST(a_long_chunked_body_arrives_whole) {
    const char *scene = new_file("scene.json", FORMAT("%*s", 3 << 20, SCENE));
    struct answer answer = ask(&service, "/v1/render",
                               WORDS("-H", JSON_TYPE, "-H", "Transfer-Encoding: chunked",
                                     "--data-binary", FORMAT("@%s", scene)));
    ck_assert(same_bytes(picture_of(answer), picture_of(post(&service, "", SCENE))));
}
END_TEST

START_TEST(overrides_apply_in_order) {
    struct bytes expected = rendered(new_file("scene.json", SCENE),
                                     WORDS("--set", "seed=3", "--set", "sky.color=#f80"));
    ck_assert(same_bytes(picture_of(post(&service, "?seed=2&sky.color=%23f80&&seed=3", SCENE)),
                         expected));
    ck_assert(!same_bytes(picture_of(post(&service, "?seed=3&sky.color=%23f80&seed=2", SCENE)),
                          expected));
}
END_TEST

static const struct {
    const char *scene;
    int status;
    const char *code, *pointer;
    int line;
} bad_scenes[] = {
    {"{\n" ROWS ",\n]", 400, "bad_json", NULL, 3},
    {"{" ROWS ",\n\"seed\":1,\"seed\":2}", 400, "repeated_key", NULL, 2},
    {"{" ROWS ",\"output\":{\"frames\":\"many\"}}", 422, "wrong_type", "/output/frames", 0},
    {"{" ROWS ",\"output\":{\"fps\":-1}}", 422, "out_of_range", "/output/fps", 0},
    {"{" ROWS ",\"output\":{\"frmes\":2}}", 422, "unknown_key", "/output/frmes", 0},
    {SPRITE_SCENE("absent.png"), 422, "missing_file", "/sprites/0/image", 0},
};

START_TEST(a_bad_scene_gets_the_same_words_from_both) {
    json_t *problem = problem_of(post(&service, "", bad_scenes[_i].scene), bad_scenes[_i].status,
                                 bad_scenes[_i].code);
    const char *output = new_file("out.png", "as it was");
    struct test_outcome outcome =
        TARN("render", new_file("scene.json", bad_scenes[_i].scene), "-o", output);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(text_of(output), "as it was");
    /* The fix for a missing file is not the same on a disk as in an upload. */
    if (strcmp(bad_scenes[_i].code, "missing_file") != 0)
        assert_contains(outcome.err, string_in(problem, "detail"));
    if (bad_scenes[_i].pointer) {
        ck_assert_pstr_eq(string_in(problem, "pointer"), bad_scenes[_i].pointer);
        assert_contains(outcome.err, FORMAT("%s: ", bad_scenes[_i].pointer));
    } else {
        ck_assert_int_eq(json_integer_value(json_object_get(problem, "line")), bad_scenes[_i].line);
        assert_contains(outcome.err, FORMAT("scene.json:%d: ", bad_scenes[_i].line));
    }
    picture_of(post(&service, "", SCENE));
}
END_TEST

START_TEST(an_lfs_pointer_is_named_as_one) {
    const char *folder = test_folder();
    const char *scene = test_write_text(folder, "scene.json", SPRITE_SCENE("boat.png"));
    const char *boat = test_write_text(
        folder, "boat.png",
        FORMAT("version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 512\n", 0));
    problem_of(ask(&service, "/v1/render",
                   WORDS("-F", FORMAT("scene=@%s", scene), "-F", FORMAT("boat.png=@%s", boat))),
               422, "lfs_pointer");
    struct test_outcome outcome = TARN("render", scene, "-o", "/dev/null");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "LFS");
}
END_TEST

START_TEST(a_cut_off_form_is_refused) {
    problem_of(
        ask(&service, "/v1/render",
            WORDS("-H", "Content-Type: multipart/form-data; boundary=cut", "--data-binary",
                  ("--cut\r\nContent-Disposition: form-data; name=\"scene\"\r\n\r\n" SCENE))),
        400, "bad_upload");
}
END_TEST

START_TEST(a_request_cannot_read_the_machines_files) {
    const char *folder = test_folder();
    const char *path = test_write(folder, "private.png", small_picture());
    rendered(new_file("scene.json", FORMAT(SPRITE_SCENE("%s"), path)), NULL);
    stop();
    ck_assert_int_eq(chdir(folder), 0);
    start();
    const char *names[] = {path, "private.png", FORMAT("..%s/private.png", strrchr(folder, '/'))};
    for (size_t i = 0; i < COUNT(names); i++) {
        problem_of(post(&service, "", FORMAT(SPRITE_SCENE("%s"), names[i])), 422, "missing_file");
        problem_of(post(&service, FORMAT("?tilemap=%s", names[i]), SCENE), 422, "missing_file");
    }
}
END_TEST

START_TEST(mistakes_in_http_are_problems_too) {
    problem_of(ask(&service, "/v1/%ff%0a", NULL), 404, "no_route");
    problem_of(ask(&service, "/batch/gallery.html", NULL), 404, "no_route"); /* embedded too */
    struct answer answer = ask(&service, "/v1/render", NULL);
    problem_of(answer, 405, "wrong_method");
    assert_contains(answer.headers, "Allow: POST\r\n");
    problem_of(ask(&service, "/healthz", WORDS("-d", "body")), 405, "wrong_method");
    problem_of(post(&service, "?seed", SCENE), 400, "bad_request");
    problem_of(post(&service, "?seed=1%002", SCENE), 400, "bad_request");
    const char *length = FORMAT("Content-Length: %lld", (long long)limit_value(LIMIT_BODY) * 4);
    problem_of(ask(&service, "/v1/render", WORDS("-H", length, "-d", "")), 413, "too_large");
}
END_TEST

START_TEST(a_damaged_scene_gets_a_picture_or_a_client_error) {
    for (uint32_t round = 0; round < 30; round++) {
        char scene[] = SCENE;
        scene[1 + random_mix(1, round) % (sizeof scene - 2)] =
            (char)(1 + random_mix(2, round) % 255);
        struct answer answer = post(&service, "", scene);
        if (answer.status == 200)
            picture_of(answer);
        else
            ck_assert_msg(answer.status / 100 == 4 &&
                              strstr((const char *)answer.body.data, "\"detail\""),
                          "%d for %s", answer.status, scene);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("http");
    TCase *tests = tcase_create("http");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, json_gives_the_command_lines_bytes);
    tcase_add_test(tests, a_guess_is_named);
    tcase_add_test(tests, a_form_gives_the_command_lines_bytes);
    tcase_add_test(tests, a_long_chunked_body_arrives_whole);
    tcase_add_test(tests, overrides_apply_in_order);
    tcase_add_loop_test(tests, a_bad_scene_gets_the_same_words_from_both, 0, COUNT(bad_scenes));
    tcase_add_test(tests, an_lfs_pointer_is_named_as_one);
    tcase_add_test(tests, a_cut_off_form_is_refused);
    tcase_add_test(tests, a_request_cannot_read_the_machines_files);
    tcase_add_test(tests, mistakes_in_http_are_problems_too);
    tcase_add_test(tests, a_damaged_scene_gets_a_picture_or_a_client_error);
    suite_add_tcase(suite, tests);
    return suite;
}
