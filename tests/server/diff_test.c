#include "tests/server/harness.h"

#define CLIP "testsrc=size=64x48:rate=10:duration=0.5"
#define BOX_LINE "64 changed pixels within 8x8 at 16,8, worst in frame 3 with 64\n"

static void ffmpeg(const char *const *words) {
    struct test_outcome outcome = test_run(joined(WORDS("ffmpeg", "-v", "error"), words));
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
}

static void make_clip(const char *source, const char *path) {
    ffmpeg(WORDS("-f", "lavfi", "-i", source, "-pix_fmt", "rgba", "-f", "apng", path));
}

static const char *said(struct test_outcome outcome, int status) {
    ck_assert_msg(outcome.status == status, "%d: %s%s", outcome.status, outcome.out, outcome.err);
    return status == 2 ? outcome.err : outcome.out;
}

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    make_clip(CLIP, "a.png");
    make_clip(CLIP ",format=gbrp,geq=interpolation=nearest:g='g(X,Y)':b='b(X,Y)':"
                   "r='mod(r(X,Y)+128*eq(N,3)*between(X,16,23)*between(Y,8,15),256)'",
              "b.png");
}

static void make_folders(void) {
    const char *const files[][2] = {{"old/x/lake.png", "a.png"}, {"new/x/lake.png", "b.png"},
                                    {"old/kept.png", "a.png"},   {"new/kept.png", "a.png"},
                                    {"old/gone.png", "a.png"},   {"new/born.png", "a.png"}};
    for (size_t i = 0; i < COUNT(files); i++)
        test_write(".", files[i][0], test_read(files[i][1]));
    test_write_text(".", "new/index.html", "<p>");
    test_write_text(".", "new/manifest.json", "{}");
}

START_TEST(two_renders_are_reported_and_shown) {
    ck_assert_str_eq(said(TARN("diff", "a.png", "a.png"), 0), "");
    ck_assert_str_eq(said(TARN("diff", "a.png", "b.png", "-o", "d.png"), 1), "b.png: " BOX_LINE);
    ffmpeg(WORDS("-i", "d.png", "-vf", "crop=64:48:68:0", "-f", "apng", "middle.png"));
    said(TARN("diff", "b.png", "middle.png", "--tolerance", "0"), 0);
    struct test_outcome red = TEST_RUN("ffmpeg", "-i", "d.png", "-vf", "crop=1:1:152:8", "-pix_fmt",
                                       "rgb24", "-f", "rawvideo", "-");
    ck_assert_mem_eq(red.out + 9, "\xff\x00\x40", 3);
    ck_assert_mem_ne(red.out + 12, "\xff\x00\x40", 3);
}
END_TEST

START_TEST(videos_are_compared_by_their_bytes) {
    make_folders();
    ffmpeg(WORDS("-i", "a.png", "old/sea.webm"));
    ffmpeg(WORDS("-i", "b.png", "new/sea.webm"));
    test_write(".", "new/kept.gallery.webm", test_read("new/sea.webm"));
    said(TARN("diff", "old/sea.webm", "old/sea.webm"), 0);
    assert_contains(said(TARN("diff", "a.png", "old/sea.webm"), 2), "WebM");
    const char *report = said(TARN("diff", "old", "new"), 1);
    assert_contains(report, "sea.webm: another video");
    ck_assert_ptr_null(strstr(report, "gallery"));
}
END_TEST

START_TEST(gif_and_webp_play_as_ffmpeg_has_them) {
    ffmpeg(WORDS("-i", "b.png", "b.gif"));
    ffmpeg(WORDS("-i", "b.gif", "-pix_fmt", "rgba", "-f", "apng", "gif.png"));
    said(TARN("diff", "b.gif", "gif.png", "--tolerance", "0"), 0);
    ffmpeg(WORDS("-i", "b.png", "-lossless", "1", "-pix_fmt", "bgra", "b.webp"));
    said(TARN("diff", "b.png", "b.webp", "--tolerance", "0"), 0);
    assert_contains(said(TARN("diff", "a.png", "b.webp"), 1), BOX_LINE);
}
END_TEST

START_TEST(other_sizes_and_lengths_are_differences) {
    make_clip("testsrc=size=32x60:rate=10:duration=0.2", "c.png");
    assert_contains(said(TARN("diff", "a.png", "c.png", "-o", "d.png"), 1),
                    "size 32x60, was 64x48; frames 2, was 5; other timing, 0.2 s");
    ffmpeg(WORDS("-r", "20", "-i", "a.png", "-f", "apng", "fast.png"));
    ck_assert_str_eq(said(TARN("diff", "a.png", "fast.png"), 1),
                     "fast.png: other timing, 0.25 s in all, was 0.5 s\n");
}
END_TEST

START_TEST(folders_are_paired_by_path) {
    make_folders();
    ck_assert_str_eq(said(TARN("diff", "old", "new/", "-o", "out"), 1),
                     "born.png: added\ngone.png: removed\nx/lake.png: " BOX_LINE);
    ck_assert(is_png(test_read("out/x/lake.png.diff.png")));
    ck_assert_int_ne(access("out/kept.png.diff.png", F_OK), 0);
    said(TARN("diff", "new", "new", "-o", "out"), 0);
    ck_assert_int_ne(access("out/x/lake.png.diff.png", F_OK), 0);
    test_write_text(".", "out/x/lake.png.diff.png", "mine");
    said(TARN("diff", "new", "new", "-o", "out"), 0);
    assert_contains(said(TARN("diff", "old", "new", "-o", "out"), 2), "would be lost");
    ck_assert_str_eq(text_of("out/x/lake.png.diff.png"), "mine");
    assert_contains(said(TARN("diff", "old", "new", "-o", "new/out"), 2), "in the input");
    assert_contains(said(TARN("diff", "old", "a.png"), 2), "is a folder");
    assert_contains(said(TARN("diff", "a.png", "b.png", "-o", "b.png"), 2), "is the input");
    assert_contains(said(TARN("diff", "a.png", "c.png"), 2), "Cannot read");
    assert_contains(said(TARN("diff", "new/index.html", "new/index.html"), 2), "not an image");
}
END_TEST

#define POOL "{\"tilemap\":{\"rows\":[\"    \",\".~~.\"]},\"water\":{\"style\":\"side\"}}"

START_TEST(a_waterline_in_another_colour_is_a_change) {
    const char *scene = new_file("pool.json", POOL);
    const char *format = _i % 2 ? "output.format=png" : "output.format=apng";
    said(TARN("render", scene, "-o", "a.png", "--set", format, "--set",
              "water.waterline.rim_color=#ffffff"),
         0);
    said(TARN("render", scene, "-o", "b.png", "--set", format, "--set",
              FORMAT("water.waterline.rim_color=%s", _i / 2 ? "#f8ffff" : "#ff0000")),
         0);
    assert_contains(said(TARN("diff", "a.png", "b.png"), 1), "changed pixels");
}
END_TEST

#define SHEET(duration) "{\"frames\":[{\"duration\":" duration "}],\"meta\":{}}"

START_TEST(a_sheets_json_counts_by_its_values) {
    test_write_text(".", "old/s.json", SHEET("50"));
    test_write_text(".", "new/s.json", SHEET(" 50 "));
    test_write_text(".", "new/manifest.json", "{}");
    ck_assert_str_eq(said(TARN("diff", "old", "new"), 0), "");
    test_write_text(".", "new/s.json", SHEET("40"));
    test_write_text(".", "new/t.json", SHEET("40"));
    ck_assert_int_eq(TEST_RUN("zip", "-r", "new.zip", "new").status, 0);
    ck_assert_str_eq(said(TARN("diff", "old", _i ? "new.zip" : "new", "-o", "out"), 1),
                     "s.json: other frames, times or tags\nt.json: added\n");
}
END_TEST

/* A lake under a budget that takes shades, and a sprite of 8x8 on its bank at `x`. */
static void lake_with_box(const char *name, int x) {
    test_write_text(
        ".", name,
        FORMAT("{\"tilemap\":{\"rows\":[\"......\",\"......\",\"~~~~~~\"],\"tile_size\":32},"
               "\"water\":{\"ramps\":false},\"output\":{\"frames\":7,\"format\":\"gif\","
               "\"max_bytes\":5000},\"sprites\":[{\"image\":\"box.png\",\"x\":%d,\"y\":12}]}",
               x));
}

START_TEST(scenes_are_compared_as_drawn_whatever_their_budget) {
    ffmpeg(WORDS("-f", "lavfi", "-i", "color=red:size=8x8", "-frames:v", "1", "box.png"));
    const char *line = "128 changed pixels within 16x8 at 8,4, worst in frame 0 with 128\n";
    lake_with_box("old.json", 12);
    lake_with_box("new.json", 20);
    assert_contains(TARN("render", "old.json", "-o", "old.gif").err, "shades=");
    ck_assert_str_eq(said(TARN("diff", "old.json", "new.json"), 1), FORMAT("new.json: %s", line));
    said(TARN("diff", "old.json", "new.json", "--set", "sprites=[]"), 0);
    assert_contains(said(TARN("diff", "a.png", "b.png", "--style", "toon"), 2), "neither side");

    ck_assert_int_eq(TEST_RUN("zip", "old.zip", "old.json", "box.png").status, 0);
    ck_assert_int_eq(TEST_RUN("zip", "new.zip", "new.json", "box.png").status, 0);
    const char *const *pair = WORDS("-F", "before=@old.zip", "-F", "after=@new.zip");
    struct service service = service_start(NULL);
    ck_assert_str_eq(
        (const char *)ask(&service, "/v1/diff?format=text&render=true", pair).body.data,
        FORMAT("after: %s", line));
    problem_of(ask(&service, "/v1/diff?render=1", pair), 422, "bad_value");
    service_stop(&service, SIGTERM);
}
END_TEST

static const char *shape_of(const char *path) {
    return TEST_RUN("ffprobe", "-v", "error", "-count_frames", "-show_entries",
                    "stream=width,height,nb_read_frames", "-of", "csv=p=0", path)
        .out;
}

START_TEST(changes_far_apart_get_a_crop_each) {
    const char *plain = "color=gray:size=1024x512:rate=10:duration=0.3";
    make_clip(plain, "old.png");
    make_clip(FORMAT("%s,drawbox=0:0:8:8:red:fill,drawbox=1016:504:8:8:blue:fill", plain),
              "new.png");
    said(TARN("diff", "old.png", "new.png", "-o", "d.png"), 1);
    ck_assert_str_eq(shape_of("d.png"), "296,328,3\n"); /* two rows of 96, and 128 for the map */
    static const char *const marked[] = {"crop=1:1:200:0", "crop=1:1:295:195", "crop=1:1:254:326"};
    for (size_t i = 0; i < COUNT(marked); i++) {
        struct test_outcome red = TEST_RUN("ffmpeg", "-i", "d.png", "-vf", marked[i], "-pix_fmt",
                                           "rgb24", "-f", "rawvideo", "-");
        ck_assert_mem_eq(red.out, "\xff\x00\x40\xff\x00\x40\xff\x00\x40", 9);
    }
}
END_TEST

START_TEST(a_picture_of_noise_is_still_small) {
    const char *noise =
        "color=gray:size=600x600:rate=10:duration=0.5,format=gbrp,noise=alls=100:allf=t";
    make_clip(FORMAT("%s:all_seed=1", noise), "old.png");
    make_clip(FORMAT("%s:all_seed=2", noise), "new.png");
    said(TARN("diff", "old.png", "new.png", "-o", "d.png"), 1);
    ck_assert_uint_le(test_read("d.png").size, 1000000);
    assert_contains(shape_of("d.png"), "872,");
}
END_TEST

START_TEST(the_service_answers_as_the_command_does) {
    make_folders();
    ck_assert_int_eq(TEST_RUN("zip", "-r", "old.zip", "old").status, 0);
    ck_assert_int_eq(TEST_RUN("tar", "-cf", "new.tar", "-C", "new", ".").status, 0);
    const char *const *folders = WORDS("-F", "before=@old.zip", "-F", "after=@new.tar");
    const char *const *pair = WORDS("-F", "before=@a.png", "-F", "after=@b.png");
    struct service service = service_start(NULL);
    ck_assert_str_eq((const char *)ask(&service, "/v1/diff", folders).body.data,
                     said(TARN("diff", "old", "new", "--json"), 1));
    ck_assert_str_eq((const char *)ask(&service, "/v1/diff?format=text", pair).body.data,
                     "after: " BOX_LINE);
    assert_contains((const char *)ask(&service, "/v1/diff?tolerance=255", pair).body.data,
                    "\"same\": true");
    said(TARN("diff", "a.png", "b.png", "-o", "d.png"), 1);
    ck_assert(
        same_bytes(picture_of(ask(&service, "/v1/diff?format=apng", pair)), test_read("d.png")));
    problem_of(ask(&service, "/v1/diff", WORDS("-F", "before=@a.png")), 400, "bad_upload");
    problem_of(ask(&service, "/v1/diff", WORDS("-X", "POST")), 400, "bad_upload");
    problem_of(ask(&service, "/v1/diff?tolerance=-1", pair), 422, "bad_value");
    problem_of(ask(&service, "/v1/diff?colour=red", pair), 422, "unknown_key");
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("diff");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_test(tests, two_renders_are_reported_and_shown);
    tcase_add_test(tests, videos_are_compared_by_their_bytes);
    tcase_add_test(tests, gif_and_webp_play_as_ffmpeg_has_them);
    tcase_add_test(tests, other_sizes_and_lengths_are_differences);
    tcase_add_test(tests, folders_are_paired_by_path);
    tcase_add_loop_test(tests, a_waterline_in_another_colour_is_a_change, 0, 4);
    tcase_add_loop_test(tests, a_sheets_json_counts_by_its_values, 0, 2);
    tcase_add_test(tests, scenes_are_compared_as_drawn_whatever_their_budget);
    tcase_add_test(tests, changes_far_apart_get_a_crop_each);
    tcase_add_test(tests, a_picture_of_noise_is_still_small);
    tcase_add_test(tests, the_service_answers_as_the_command_does);
    Suite *suite = suite_create("diff");
    suite_add_tcase(suite, tests);
    return suite;
}
