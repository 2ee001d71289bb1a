#include "api/files/bytes.h"
#include "server/remote/remote.h"
#include "tests/server/harness.h"

#include <arpa/inet.h>

#define SPRITES(first, second)                                                                     \
    FORMAT("{\"tilemap\":{\"rows\":[\"..~~\"]},\"output\":{\"frames\":2},\"sprites\":["            \
           "{\"image\":\"%s\",\"x\":20,\"y\":20},{\"image\":\"%s\",\"x\":70,\"y\":20}]}",          \
           first, second)
#define REPLY(status, rest) "HTTP/1.1 " status "\r\nConnection: close\r\n" rest
#define PICTURE REPLY("200 OK", "Content-Type: image/png\r\ntarn-water: look\r\n\r\nbytes")

struct errand {
    const char *url;
    struct request request;
    struct result result;
};

static void run_errand(struct scope *scope, void *context) {
    struct errand *errand = context;
    errand->result = remote_render(scope, errand->url, &errand->request, catalog_create(scope));
}

static struct errand errand_for(const char *url, const char *input) {
    setenv("no_proxy", "*", true);
    return (struct errand){url, request_from_path(test_scope(), input)};
}

static struct bytes fetched(struct errand *errand) {
    run_errand(test_scope(), errand);
    ck_assert_uint_eq(errand->result.pieces.count, 1);
    return errand->result.pieces.items ? errand->result.pieces.items[0] : bytes_of("");
}

static struct bytes picture(int width) {
    return rendered(
        new_file("scene.json", SCENE),
        WORDS("--set", "output.format=png", "--set", FORMAT("output.region=[60,0,%d,16]", width)));
}

/* Makes a project, and works in it. */
static const char *enter_project(void) {
    const char *folder = test_folder();
    struct bytes small = picture(8), large = picture(16);
    test_write(folder, "private/art/boat.png", small);
    test_write(folder, "private/art/art/boat.png", large);
    test_write(folder, "private/art/Big \"1\".png", large);
    test_write(folder, "private/art/unused.png", large);
    ck_assert_int_eq(chdir(folder), 0);
    return folder;
}

START_TEST(paths_lead_to_the_same_files) {
    struct service service = service_start(NULL);
    const char *folder = enter_project();
    const char *const scenes[][3] = {
        {"private/maps/a.json", "../art/boat.png", "../art/art/boat.png"},
        {"private/maps/b.json", "../ART/Boat.png", "..\\\\art\\\\big \\\"1\\\".png"},
        {"private/maps/c.json", "C:/someone/art/boat.png", "../art/unused.png"},
        {"private/maps/d.json", FORMAT("%s/private/art/boat.png", folder), "../art/art/boat.png"},
        {"private/art/e.json", "boat.png", "../art/boat.png"},
        {"private/art/f.json", "art/boat.png", FORMAT("%s/private/art/boat.png", folder)},
        {"private/art/g.json", "../../gone/away/unused.png", "boat.png"},
    };
    for (size_t i = 0; i < COUNT(scenes); i++) {
        const char *path =
            test_write_text(folder, scenes[i][0], SPRITES(scenes[i][1], scenes[i][2]));
        struct errand relative = errand_for(service.url, scenes[i][0]),
                      absolute = errand_for(service.url, path);
        struct bytes expected = rendered(path, NULL);
        ck_assert_msg(same_bytes(fetched(&relative), expected), "%s", scenes[i][0]);
        ck_assert_msg(same_bytes(fetched(&absolute), expected), "%s", path);
    }

    struct errand map = errand_for(service.url, "private/art/boat.png");
    const char *sprites = "[{\"image\":\"private/art/art/boat.png\",\"x\":4,\"y\":4}]";
    vector_push(test_scope(), &map.request.overrides, {"sprites", FORMAT("%*s", 1 << 20, sprites)});
    ck_assert(same_bytes(fetched(&map), rendered("private/art/boat.png",
                                                 WORDS("--set", FORMAT("sprites=%s", sprites)))));
    ck_assert_uint_eq(bundle_count(map.request.files), 2);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(the_services_plugins_need_not_be_here) {
    struct service service = service_start(WORDS("--effects", "examples/plugins"));
    const char *scene =
        new_file("scene.json", "{\"tilemap\":{\"rows\":[\".~\"]},\"output\":{\"frames\":2},"
                               "\"water\":{\"style\":\"lagoon\",\"caustics\":{}}}");
    struct errand errand = errand_for(service.url, scene);
    ck_assert(
        same_bytes(fetched(&errand), rendered(scene, WORDS("--effects", "examples/plugins"))));
    vector_push(test_scope(), &errand.request.overrides, {"water.caustic", "true"});
    assert_contains(test_failure(run_errand, &errand).detail, "Did you mean \"caustics\"?");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(errors_and_notes_come_back) {
    struct service service = service_start(NULL);
    const char *scene = new_file("scene.json", SCENE);
    struct errand errand = errand_for(service.url, scene);
    vector_push(test_scope(), &errand.request.overrides,
                {"output.max_bytes", FORMAT("%zu", fetched(&errand).size / 2)});
    fetched(&errand);
    ck_assert_str_eq(errand.result.reduced, "fps=15");
    ck_assert(!errand.result.dry);

    vector_push(test_scope(), &errand.request.overrides, {"water.where.layer", "absent"});
    struct error error = test_failure(run_errand, &errand);
    ck_assert_int_eq(error_blame(error.code), BLAME_INPUT);
    ck_assert_str_eq(TARN("render", scene, "-o", "-", "--set", "water.where.layer=absent").err,
                     FORMAT("tarn: %s: %s: %s\n", error.file, error.pointer, error.detail));

    errand = errand_for(service.url, new_file("dry.json", "{\"tilemap\":{\"rows\":[\"..\"]}}"));
    fetched(&errand);
    ck_assert(errand.result.dry);
    problem_of(
        ask(&service, "/v1/render", WORDS("-F", "manifest={\"files\":[\"a\"],\"overrides\":[]}")),
        400, "bad_upload");
    service_stop(&service, SIGTERM);
}
END_TEST

static void record_request(int connection, int log) {
    static char request[1 << 16];
    size_t size = 0;
    do {
        ssize_t got = read(connection, request + size, sizeof request - size);
        if (got <= 0)
            _exit(1);
        size += (size_t)got;
    } while (size < 4 || memcmp(request + size - 4, "--\r\n", 4) != 0);
    for (size_t i = 0; i < size; i++)
        request[i] = (char)(request[i] ? request[i] : ' ');
    if (write(log, request, size) < 0)
        _exit(1);
}

/* A stand-in that gives the replies in turn, and logs what it is sent. */
static struct service mock_start(const char *const *replies) {
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(listener, 1) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) ==
                  0);
    struct service mock = {.log = new_file("log", ""),
                           .url = FORMAT("http://127.0.0.1:%d/", ntohs(address.sin_port))};
    mock.id = fork();
    if (mock.id) {
        close(listener);
        return mock;
    }
    for (int log = open(mock.log, O_WRONLY); *replies; replies++) {
        int connection = accept(listener, NULL, NULL);
        record_request(connection, log);
        dprintf(connection, "%s", *replies);
        close(connection);
    }
    _exit(0);
}

START_TEST(a_busy_service_is_asked_again_and_told_no_more_than_it_needs) {
    const char *folder = enter_project();
    struct service mock = mock_start(
        WORDS(REPLY("503 Busy", "Retry-After: 1\r\n\r\n"), REPLY("429 Slow", "\r\n"), PICTURE));
    setenv("TARN_TOKEN", "s3cret", true);
    struct errand errand =
        errand_for(mock.url, test_write_text(folder, "private/maps/a.json",
                                             SPRITES("../art/boat.png", "../art/boat.png")));
    ck_assert(same_bytes(fetched(&errand), bytes_of("bytes")));
    ck_assert_int_eq(exit_status(mock.id), 0);
    const char *sent = text_of(mock.log);
    assert_contains(sent, "POST /v1/render ");
    assert_contains(sent, "Authorization: Bearer s3cret\r\n");
    ck_assert(!strstr(sent, "private") && !strstr(sent, "maps") && !strstr(sent, "unused"));

    setenv("TARN_TOKEN", "a\r\nb: c", true);
    ck_assert_int_eq(test_failure(run_errand, &errand).code, ERROR_BAD_USAGE);
}
END_TEST

static const struct {
    const char *reply, *words;
} refusals[] = {
    {REPLY("307 Moved", "Location: /elsewhere\r\n\r\n"), "Redirects are not followed"},
    {REPLY("503 Busy", "Retry-After: 3600\r\n\r\n"), "try again later"},
    {REPLY("401 No", "\r\n"), "TARN_TOKEN"},
    {REPLY("200 OK", "Content-Type: text/html\r\n\r\nSign in"), "not as tarn does"},
    {REPLY("200 OK", "Content-Type: image/png\r\nTarn-Water: look\r\nContent-Length: 9\r\n\r\ncut"),
     "no answer"},
};

START_TEST(anything_but_a_result_is_an_error) {
    struct service mock = mock_start(WORDS(refusals[_i].reply));
    struct errand errand = errand_for(mock.url, new_file("scene.json", SCENE));
    struct error error = test_failure(run_errand, &errand);
    assert_contains(error.detail, refusals[_i].words);
    ck_assert_int_eq(error_blame(error.code), BLAME_TARN);
    ck_assert_int_eq(exit_status(mock.id), 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("remote");
    TCase *tests = tcase_create("remote");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, paths_lead_to_the_same_files);
    tcase_add_test(tests, the_services_plugins_need_not_be_here);
    tcase_add_test(tests, errors_and_notes_come_back);
    tcase_add_test(tests, a_busy_service_is_asked_again_and_told_no_more_than_it_needs);
    tcase_add_loop_test(tests, anything_but_a_result_is_an_error, 0, COUNT(refusals));
    suite_add_tcase(suite, tests);
    return suite;
}
