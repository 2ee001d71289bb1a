/* The folder holds `assets`, and beside it a picture that no request may see. */
#include "render/base/log.h"
#include "render/base/random.h"
#include "server/http/assets.h"
#include "tests/server/connection.h"
#include "tests/server/silent_server.h"
#include "tests/server/workers.h"

#include <sys/inotify.h>
#include <sys/stat.h>

#define STILL "output.format=png&water=false"

static struct service service;
static const char *folder, *secret;
static struct bytes land, lake;

static struct bytes picture(const char *row) {
    return rendered(new_file("scene.json", FORMAT("{\"tilemap\":{\"rows\":[\"%s\"]}}", row)),
                    WORDS("--set", "output.format=png", "--set", "water=false"));
}

static void link_to(const char *target, const char *name) {
    ck_assert_int_eq(symlink(target, FORMAT("%s/%s", folder, name)), 0);
}

static void start(void) {
    folder = test_folder();
    land = picture("..");
    lake = picture("~~");
    secret = test_write(folder, "private/secret.png", lake);
    test_write(folder, "assets/art/tiles.png", land);
    link_to("assets", "current");
    ck_assert_int_eq(chdir(folder), 0);
    service = service_start(WORDS("--assets", "current"));
}

static void stop(void) {
    service_stop(&service, SIGTERM);
}

static struct answer show(const char *path) {
    return post(&service, FORMAT("?" STILL "&tilemap=%s", path), "{}");
}

static void assert_shows(struct answer answer, struct bytes expected, const char *outcome) {
    ck_assert(same_bytes(picture_of(answer), expected));
    assert_contains(answer.headers, FORMAT("Tarn-Cache: %s\r\n", outcome));
}

static struct answer upload(const char *path, const char *file) {
    return ask(&service, "/v1/render?" STILL, WORDS("-F", FORMAT("%s=@%s", path, file)));
}

static const char *map_file(const char *prologue, const char *image) {
    return new_file("map.tmx",
                    FORMAT("%s<map orientation=\"orthogonal\" width=\"1\" height=\"1\" "
                           "tilewidth=\"8\" tileheight=\"8\"><imagelayer id=\"1\" name=\"a\">"
                           "<image source=\"%s\"/></imagelayer></map>",
                           prologue, image));
}

START_TEST(assets_fill_in_what_the_upload_lacks) {
    assert_shows(show("art/tiles.png"), land, "miss");
    link_to("art", "assets/alias");
    assert_shows(show("alias/tiles.png"), land, "miss");
    picture_of(upload("maps/map.tmx", map_file("", "../art/tiles.png")));
    assert_shows(ask(&service, "/v1/render?" STILL "&tilemap=art/tiles.png",
                     WORDS("-F", FORMAT("art/tiles.png=@%s", secret))),
                 lake, "miss");
}
END_TEST

START_TEST(the_cache_notices_every_change) {
    struct answer first = show("art/tiles.png");
    assert_shows(show("art/tiles.png"), land, "hit");
    const char *path = test_write(folder, "assets/art/tiles.png", lake);
    const char *tag = strstr(first.headers, "ETag: ") + strlen("ETag: ");
    assert_shows(ask(&service, "/v1/render?" STILL "&tilemap=art/tiles.png",
                     WORDS("-H", JSON_TYPE, "-d", "{}", "-H", FORMAT("If-None-Match: %.66s", tag))),
                 lake, "miss");
    ck_assert_int_eq(unlink(path), 0);
    problem_of(show("art/tiles.png"), 422, "missing_file");

    problem_of(show("art/new/deep.png"), 422, "missing_file");
    test_write(folder, "assets/art/new/deep.png", land);
    assert_shows(show("art/new/deep.png"), land, "miss");
    test_write(folder, "assets/art/new/deep.png", lake);
    assert_shows(show("art/new/deep.png"), lake, "miss");

    test_write(folder, "release/art/new/deep.png", land);
    link_to("release", "next");
    ck_assert_int_eq(rename("next", "current"), 0);
    assert_shows(show("art/new/deep.png"), land, "miss");
}
END_TEST

START_TEST(a_write_through_a_hard_link_is_seen) {
    assert_shows(show("art/tiles.png"), land, "miss");
    ck_assert_int_eq(link("assets/art/tiles.png", "private/same.png"), 0);
    test_write(folder, "private/same.png", lake);
    assert_shows(show("art/tiles.png"), lake, "miss");
}
END_TEST

START_TEST(nothing_leads_out_of_the_assets) {
    link_to("../private/secret.png", "assets/relative.png");
    link_to(secret, "assets/absolute.png");
    link_to("..", "assets/up");
    test_write(folder, "assets/.git/kept.png", lake);
    ck_assert_int_eq(mkfifo("assets/pipe.png", 0600), 0);
    const char *paths[] = {secret,
                           FORMAT("file://%s", secret),
                           "../private/secret.png",
                           "art/../../private/secret.png",
                           "..%5Cprivate%5Csecret.png",
                           "private/secret.png",
                           "secret.png",
                           "relative.png",
                           "absolute.png",
                           "up/private/secret.png",
                           ".git/kept.png",
                           "pipe.png",
                           "art"};
    for (size_t i = 0; i < COUNT(paths); i++)
        problem_of(show(paths[i]), 422, "missing_file");
    test_write_text(folder, "assets/map.tmx", text_of(map_file("", "../private/secret.png")));
    problem_of(show("map.tmx"), 422, "missing_file");

    const char *steps[] = {"../", "./", "art/", "up/", "/", "..%5C", "assets/"};
    for (uint32_t round = 0; round < 40; round++) {
        struct text path = {.scope = test_scope()};
        for (uint32_t step = 0; step <= round % 4; step++)
            text_add(&path, "%s", steps[random_mix(round, step) % COUNT(steps)]);
        problem_of(show(FORMAT("%sprivate/secret.png", text_string(&path))), 422, "missing_file");
    }
}
END_TEST

START_TEST(assets_are_neither_guessed_nor_suggested) {
    const char *paths[] = {"art/tilez.png", "ART/Tiles.png", "tiles.png", "/art/tiles.png"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        const char *detail = string_in(problem_of(show(paths[i]), 422, "missing_file"), "detail");
        ck_assert_msg(!strstr(detail, "\"art/tiles.png") && !strstr(detail, "current"), "%s",
                      detail);
    }
    test_write(folder, "assets/top.png", land);
    problem_of(post(&service, "",
                    "{\"tilemap\":\"top.png\",\"sprites\":[{\"image\":\"other/"
                    "top.png\",\"x\":1,\"y\":1}]}"),
               422, "missing_file");
}
END_TEST

START_TEST(a_link_in_an_archive_is_not_followed) {
    test_write_text(folder, "packed/map.tmx", text_of(map_file("", "link.png")));
    link_to(secret, "packed/link.png");
    ck_assert_int_eq(TEST_RUN("tar", "-cf", "link.tar", "packed").status, 0);
    problem_of(upload("link.tar", "link.tar"), 422, "missing_file");
    ck_assert_int_eq(TEST_RUN("tar", "-chf", "copy.tar", "packed").status, 0);
    picture_of(upload("copy.tar", "copy.tar"));
}
END_TEST

START_TEST(entities_and_urls_are_not_fetched) {
    struct silent_server silent = silent_server_start();
    const char *words = test_write_text(folder, "private/words.txt", "hidden-words");
    const char *sources[] = {words, FORMAT("file://%s", words), FORMAT("%s/a.png", silent.url)};
    for (size_t i = 0; i < COUNT(sources); i++) {
        const char *maps[] = {
            map_file(FORMAT("<!DOCTYPE map [<!ENTITY e SYSTEM \"%s\">]>", sources[i]), "&e;"),
            map_file(FORMAT("<!DOCTYPE map [<!ENTITY %% e SYSTEM \"%s\">%%e;]>", sources[i]),
                     "a.png"),
            map_file(FORMAT("<!DOCTYPE map SYSTEM \"%s\">", sources[i]), "a.png"),
            map_file("", sources[i])};
        for (size_t j = 0; j < COUNT(maps); j++) {
            struct answer answer = upload("map.tmx", maps[j]);
            ck_assert_int_eq(answer.status, 422);
            ck_assert_ptr_null(strstr((const char *)answer.body.data, "hidden-words"));
        }
        problem_of(show(sources[i]), 422, "missing_file");
    }
    picture_of(post(&service, FORMAT("?$schema=%s/schema.json", silent.url), SCENE));
    ck_assert(!silent_server_was_called(silent));
}
END_TEST

START_TEST(a_missing_folder_stops_the_start) {
    struct test_outcome outcome = TARN("serve", "--listen", "127.0.0.1:0", "--assets", "absent");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "\"absent\"");
}
END_TEST

static struct answer show_clouds(const char *map, int step) {
    return post(&service,
                FORMAT("?output.format=png&water.where.rect=[0,0,4,4]&sky.clouds=0.%d1&tilemap=%s",
                       step, map),
                "{}");
}

static bool is_prepared_again(struct answer answer) {
    return strstr(answer.headers, "prepare;dur=");
}

/* A slow machine may let the worker idle, and forget, between two requests. */
START_TEST(a_kept_still_notices_its_assets) {
    int step = 0;
    while (is_prepared_again(show_clouds("art/tiles.png", step++)))
        ck_assert_int_lt(step, 20);
    test_write(folder, "assets/art/tiles.png", lake);
    ck_assert(same_bytes(
        picture_of(show_clouds("art/tiles.png", 99)),
        rendered(secret, WORDS("--set", "output.format=png", "--set", "water.where.rect=[0,0,4,4]",
                               "--set", "sky.clouds=0.991"))));
}
END_TEST

START_TEST(a_hidden_folder_counts_only_through_a_link) {
    test_write(folder, "assets/.store/new.png", land);
    assert_shows(show("art/tiles.png"), land, "miss");
    test_write(folder, "assets/.store/new.png", lake);
    assert_shows(show("art/tiles.png"), land, "hit");
    link_to("../.store", "assets/art/shown");
    assert_shows(show("art/shown/new.png"), lake, "miss");
    test_write(folder, "assets/.store/new.png", land);
    assert_shows(show("art/shown/new.png"), land, "miss");
}
END_TEST

START_TEST(an_unreadable_folder_does_not_cause_a_listing_for_each_request) {
    ck_assert(chmod("assets", 0755) == 0 && chdir("assets") == 0 && mkdir("lost+found", 0) == 0);
    int openings = inotify_init1(IN_NONBLOCK), listings = 0;
    ck_assert_int_ge(inotify_add_watch(openings, ".", IN_OPEN), 0);
    uid_t user = geteuid();
    ck_assert_int_eq(seteuid(user ? user : 65534), 0); /* root may read anything */
    struct assets *assets = assets_create(test_scope(), ".");
    double start = seconds_now();
    for (int i = 0; i < 100; i++) {
        assets_digest(assets);
        listings += read(openings, (char[4096]){0}, 4096) > 0;
    }
    ck_assert(seteuid(user) == 0 && rmdir("lost+found") == 0);
    ck_assert_int_le(listings, 2 + (int)(seconds_now() - start)); /* one lasts a second */
}
END_TEST

START_TEST(a_render_that_a_change_overtakes_is_neither_kept_nor_tagged) {
    test_write(folder, "release/art/tiles.png", lake);
    int connection = connect_and_say(
        &service, "POST /v1/render?" STILL "&tilemap=art/tiles.png HTTP/1.1\r\nHost: localhost\r\n"
                  "Connection: close\r\n" JSON_TYPE "\r\nContent-Length: 2\r\n\r\n");
    WAIT_UNTIL(files_held(&service) == 1);
    catch_up(&service);
    ck_assert_int_eq(rename("current", "previous"), 0);
    link_to("release", "current");
    ck_assert_int_eq(write(connection, "{}", 2), 2);
    char answer[4096] = "";
    ck_assert_int_gt(recv(connection, answer, sizeof answer - 1, MSG_WAITALL), 0);
    close(connection);
    assert_contains(answer, " 200 ");
    ck_assert_ptr_null(strstr(answer, "ETag"));
    ck_assert_int_eq(rename("previous", "current"), 0);
    assert_shows(show("art/tiles.png"), land, "miss");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("assets");
    TCase *tests = tcase_create("assets");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, assets_fill_in_what_the_upload_lacks);
    tcase_add_test(tests, the_cache_notices_every_change);
    tcase_add_test(tests, a_kept_still_notices_its_assets);
    tcase_add_test(tests, a_write_through_a_hard_link_is_seen);
    tcase_add_test(tests, nothing_leads_out_of_the_assets);
    tcase_add_test(tests, assets_are_neither_guessed_nor_suggested);
    tcase_add_test(tests, a_link_in_an_archive_is_not_followed);
    tcase_add_test(tests, entities_and_urls_are_not_fetched);
    tcase_add_test(tests, a_missing_folder_stops_the_start);
    tcase_add_test(tests, a_hidden_folder_counts_only_through_a_link);
    tcase_add_test(tests, an_unreadable_folder_does_not_cause_a_listing_for_each_request);
    tcase_add_test(tests, a_render_that_a_change_overtakes_is_neither_kept_nor_tagged);
    suite_add_tcase(suite, tests);
    return suite;
}
