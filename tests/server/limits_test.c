/* Small inputs that declare huge things, given to the real program under caps. */
#include "api/files/bytes.h"
#include "api/files/json.h"
#include "render/base/limits.h"
#include "tests/server/harness.h"
#include "tests/support/png_file.h"

#include <arpa/inet.h>
#include <sched.h>
#include <zlib.h>

/* ASan reserves terabytes, and is slow. */
#ifdef __SANITIZE_ADDRESS__
#define CAPS "ulimit -t 60"
#else
#define CAPS "ulimit -t 5 && ulimit -d 262144"
#endif

#define SKETCH "'tilemap':{'rows':['.~']}"
#define MAP(size) "<map orientation='orthogonal' " size " tilewidth='1' tileheight='1'>"
#define SMALL_MAP MAP("width='4' height='4'")
#define JSON_MAP "{'width':4,'height':4,'tilewidth':4,'tileheight':4,'layers':["
#define PROJECT "{'jsonVersion':'1.5.3','defs':{},'levels':["
#define DUCK "{'image':'tarn:duck'}"

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", "scene.json", SCENE);
}

/* On one core, since each thread's stack counts towards the cap. */
static struct test_outcome capped(const char *const *words) {
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    static const char script[] = CAPS " && exec \"$0\" \"$@\"";
    setenv("TARN_DEVICE", "cpu", true);
    return test_run(joined(WORDS("sh", "-c", script, test_program()), words));
}

static void assert_names(const char *message, const char *limit) {
    assert_contains(message, FORMAT("the limit \"%s\" is ", limit));
    assert_contains(message, FORMAT("--limit %s=", limit));
}

static void assert_refused(const char *limit, const char *input, const char *const *options) {
    struct test_outcome outcome = capped(joined(WORDS("render", input, "-o", "-"), options));
    ck_assert_msg(outcome.status == 2, "status %d: %s", outcome.status, outcome.err);
    assert_names(outcome.err, limit);
}

/* `part` is repeated, and single quotes become double ones. */
struct recipe {
    const char *head, *part;
    int count;
    const char *tail;
};

static char *text_from(struct recipe recipe) {
    struct text text = {.scope = test_scope()};
    text_add(&text, "%s", recipe.head);
    for (int i = 0; i < recipe.count; i++)
        text_add(&text, "%s", recipe.part);
    char *whole = FORMAT("%s%s", text_string(&text), recipe.tail ? recipe.tail : "");
    for (char *at = whole; (at = strchr(at, '\''));)
        *at = '"';
    return whole;
}

static const struct {
    const char *limit;
    struct recipe recipe;
    const char *setting;
} bombs[] = {
    {"tree", {"{" SKETCH ",'sprites':[", "{},", 3000000, "{}]}"}, "tree=32M"},
    {"tree", {SMALL_MAP, "<a/>", 5000000, "</map>"}},
    {"tree", {JSON_MAP "{'type':'objectgroup','objects':[", "{},", 3000000, "{}]}]}"}, "tree=32M"},
    {"tree", {PROJECT, "{},", 1100000, "{}]}"}},
    {"tree",
     {PROJECT "{'pxWid':8,'pxHei':8,'layerInstances':[{'__gridSize':4,'__type':'Entities','"
              "entityInstances':[",
      "{},", 2000000, "{}]}]}]}"},
     "tree=32M"},
    {"text", {"{" SKETCH, " ", 70000, "}"}, "text=64K"},
    {"text", {SMALL_MAP, " ", 70000, "</map>"}, "text=64K"},
    {"text", {JSON_MAP, " ", 70000, "]}"}, "text=64K"},
    {"text", {PROJECT, " ", 70000, "]}"}, "text=64K"},
    {"depth", {"{" SKETCH ",'sprites':", "[", 100000}},
    {"depth", {SMALL_MAP, "<group>", 100000}},
    {"depth", {JSON_MAP, "{'type':'group','layers':[", 100}},
    {"side", {MAP("width='1000000' height='1'") "</map>"}},
    {"side",
     {"{'jsonVersion':'1.5.3','defs':{},'levels':[{'pxWid':1e9,'pxHei':1,'layerInstances':[]}]}"}},
    {"pixels", {MAP("width='30000' height='30000'") "</map>"}},
    {"pixels",
     {"{'tilemap':{'tile_size':128,'rows':['", "~", 200,
      "']},'output':{'scale':1.25},'sprites':[]}"},
     "pixels=1M"},
    {"tiles",
     {MAP("width='8000' height='8000'") "<layer width='8000' height='8000'><data encoding='base64' "
                                        "compression='zlib'>eJw=</data></layer></map>"}},
    {"sprites", {"{" SKETCH ",'sprites':[", DUCK ",", 100000, DUCK "]}"}},
    {"frames", {"{" SKETCH ",'output':{'frames':1000000}}"}},
    {"work", {"{" SKETCH ",'output':{'frames':3600,'scale':64}}"}},
    {"result", {"{" SKETCH ",'output':{'frames':3600,'scale':8}}"}, "result=100K"},
    {"result", {"{" SKETCH ",'output':{'format':'sheet','frames':2}}"}, "result=100"},
};

START_TEST(a_text_past_a_limit_is_refused) {
    const char *input = test_write_text(".", "input", text_from(bombs[_i].recipe));
    const char *setting = bombs[_i].setting;
    assert_refused(bombs[_i].limit, input, setting ? WORDS("--limit", setting) : NULL);
}
END_TEST

START_TEST(an_override_counts_once_for_each_item) {
    test_write_text(
        ".", "input",
        text_from((struct recipe){"{" SKETCH ",'sprites':[", DUCK ",", 9999, DUCK "]}"}));
    const char *setting = text_from((struct recipe){"sprites.children=[", "{},", 9999, "{}]"});
    assert_refused("tree", "input", WORDS("--set", setting, "--limit", "tree=32M"));
    assert_refused("depth", "input",
                   WORDS("--set", text_from((struct recipe){"", "a.", 999, "a=1"})));
}
END_TEST

START_TEST(a_maps_files_count_together) {
    const char *set =
        text_from((struct recipe){"<tileset tilewidth='1' tileheight='1'><image source='t.png'/>",
                                  "<a/>", 6000, "</tileset>"});
    test_write_text(".", "a.tsx", set);
    test_write_text(".", "b.tsx", set);
    static const char map[] = SMALL_MAP
        "<tileset firstgid='1' source='a.tsx'/><tileset firstgid='17' "
        "source='b.tsx'/><objectgroup><object gid='1'/><object gid='%d'/></objectgroup></map>";
    test_write(".", "t.png", test_png_of_positions(4, 4));
    test_write_text(".", "one.tmx", FORMAT(map, 2));
    test_write_text(".", "two.tmx", FORMAT(map, 17));
    ck_assert_int_eq(TARN("inspect", "one.tmx", "--limit", "tree=1M").status, 0);
    assert_names(TARN("inspect", "two.tmx", "--limit", "tree=1M").err, "tree");
}
END_TEST

static const char *png_declaring(uint32_t side) {
    struct bytes small = test_png_of_positions(4, 4);
    uint8_t *png = scope_copy(test_scope(), small.data, small.size);
    memcpy(png + 16, (uint32_t[]){htonl(side), htonl(side)}, 8);
    memcpy(png + 29, &(uint32_t){htonl(crc32(0, png + 12, 17))}, 4);
    return test_write(".", FORMAT("%u.png", side), (struct bytes){png, small.size});
}

START_TEST(an_image_is_judged_by_its_header) {
    assert_refused("side", png_declaring(100000), NULL);
    assert_refused("pixels", png_declaring(30000), NULL);
    assert_refused("art", png_declaring(10000), WORDS("--limit", "art=64M"));
    assert_names(capped(WORDS("diff", "30000.png", "100000.png")).err, "pixels");
    assert_names(capped(WORDS("diff", "10000.png", png_declaring(4), "--limit", "side=9")).err,
                 "side");
}
END_TEST

START_TEST(sprites_frames_count_together) {
    test_write(".", "t.png", test_png_of_positions(4096, 1));
    test_write_text(
        ".", "strips",
        text_from((struct recipe){"{" SKETCH ",'sprites':[", "{'image':'t.png','frames':4096},",
                                  20000, DUCK "]}"}));
    assert_refused("cels", "strips", WORDS("--limit", "cels=1M"));

    test_write_text(
        ".", "t.json",
        text_from((struct recipe){
            "{'meta':{'frameTags':[{'name':'a','to':99},{'name':'b','to':99}]},'frames':[",
            "{'frame':{'w':1,'h':1}},", 99, "{'frame':{'w':1,'h':1}}]}"}));
    test_write_text(".", "tags",
                    text_from((struct recipe){"{" SKETCH ",'sprites':[",
                                              "{'image':'t.json','tag':'a'},", 9, DUCK "]}"}));
    rendered("tags", WORDS("--limit", "cels=250"));
    assert_refused("cels", "tags", WORDS("--limit", "cels=250", "--set", "sprites.0.tag=b"));
    assert_refused("cels", "tags", WORDS("--limit", "cels=50"));
}
END_TEST

START_TEST(aseprite_files_count_together) {
    /* 256 by 256 pixels, and one empty frame. */
    static const uint8_t file[144] = {
        [4] = 0xe0, 0xa5, 1, [9] = 1, [11] = 1, 32, [128] = 16, [132] = 0xfa, 0xf1};
    test_write(".", "a.aseprite", (struct bytes){file, sizeof file});
    test_write(".", "b.aseprite", (struct bytes){file, sizeof file});
    test_write_text(".", "input",
                    text_from((struct recipe){
                        "{" SKETCH ",'sprites':[{'image':'a.aseprite'},{'image':'b.aseprite'}]}"}));
    rendered("input", WORDS("--limit", "art=128K"));
    assert_refused("art", "input", WORDS("--limit", "art=100K"));
}
END_TEST

START_TEST(a_file_and_an_archive_are_judged_by_their_sizes) {
    ck_assert_int_eq(truncate(test_write_text(".", "huge", ""), 1 << 30), 0);
    assert_refused("body", "huge", NULL);
    ck_assert_int_eq(TEST_RUN("tar", "--sparse", "-czf", "huge.tgz", "huge").status, 0);
    assert_refused("unpacked", "huge.tgz", NULL);
    ck_assert_int_eq(
        TEST_RUN("sh", "-c", "yes scene.json | head -n 20001 | tar -czf many.tgz -T -").status, 0);
    assert_refused("files", "many.tgz", NULL);
}
END_TEST

START_TEST(the_defaults_admit_ten_thousand_sprites_on_a_large_map) {
    test_write_text(".", "map.tmx",
                    "<map width='200' height='200' tilewidth='32' tileheight='32'/>");
    test_write_text(".", "input",
                    text_from((struct recipe){"{'tilemap':'map.tmx','water':false,'sprites':[",
                                              DUCK ",", 9999, DUCK "]}"}));
    rendered("input", WORDS("--set", "output.frames=60"));
}
END_TEST

START_TEST(options_go_on_top_of_the_variable) {
    setenv("TARN_LIMIT", "frames=3,side=9", true);
    assert_refused("side", "scene.json", WORDS("--limit", "frames=4"));
    assert_refused("frames", "scene.json", WORDS("--limit", "side=1K"));
    rendered("scene.json", WORDS("--limit", "side=1K", "--limit", "frames=4"));
    unsetenv("TARN_LIMIT");
    rendered("scene.json", WORDS("--limit", "frames=3601,text=64K,tree=1M,depth=16", "--set",
                                 "output.frames=3601", "--set", "water=false"));
    test_write_text(".", "still.json",
                    text_from((struct recipe){"{" SKETCH ",'output':{'format':'png'}}"}));
    rendered("still.json", WORDS("--limit", "frames=1"));
}
END_TEST

START_TEST(a_bad_setting_is_explained) {
    static const char *const cases[][2] = {{"frame=3", "\"frames\""},  {"frames", "whole number"},
                                           {"frames=0", "from 1 to"},  {"body=1T", "K, M or G"},
                                           {"side=1M", "to 65535"},    {"depth=2", "from 16 to"},
                                           {"work=-1", "whole number"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct test_outcome outcome = TARN("inspect", "scene.json", "--limit", cases[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}
END_TEST

START_TEST(limits_reach_a_run_over_a_folder) {
    test_write_text(".", "maps/a.json", SCENE);
    struct test_outcome outcome = TARN("render", "maps", "-o", "out/", "--limit", "frames=3");
    ck_assert_int_eq(outcome.status, 2);
    assert_names(outcome.err, "frames");
}
END_TEST

static void assert_too_large(struct answer answer, const char *limit) {
    assert_names(string_in(problem_of(answer, 413, "too_large"), "detail"), limit);
}

START_TEST(limits_reach_the_front_and_the_workers) {
    setenv("TARN_LIMIT", "body=1K", true);
    struct service service = service_start(WORDS("--limit", "frames=4", "--limit", "result=20K"));
    assert_too_large(post(&service, "", text_from((struct recipe){SCENE, " ", 1024})), "body");
    assert_too_large(post(&service, "?output.frames=5", SCENE), "frames");
    assert_too_large(post(&service, "?output.scale=15.5", SCENE), "result");
    ck_assert(same_bytes(picture_of(post(&service, "", SCENE)), rendered("scene.json", NULL)));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(the_manual_has_each_limit_and_its_default) {
    const char *defaults = limits_describe(test_scope());
    struct text listed = {.scope = test_scope()};
    char name[32], value[32];
    int count = 0;
    for (const char *row = text_of("docs/limits.md"); (row = strstr(row + 1, "\n| `")); count++) {
        ck_assert_int_eq(sscanf(row, " | `%31[a-z]` | %31s", name, value), 2);
        ck_assert(!listed.size || !strstr(text_string(&listed), FORMAT("%s=", name)));
        text_add(&listed, "%s=%s,", name, value);
    }
    ck_assert_int_eq(count, LIMIT_COUNT);
    limits_set(test_scope(), text_string(&listed));
    ck_assert_str_eq(limits_describe(test_scope()), defaults);
}
END_TEST

static size_t held;

/* With the header and the rounding of a 64-bit malloc. */
static void *held_malloc(size_t size) {
    size_t *block = malloc(size + 2 * sizeof *block);
    held += *block = size < 24 ? 32 : (size + 23) / 16 * 16;
    return block + 2;
}

static void held_free(void *memory) {
    size_t *block = (size_t *)memory - 2;
    held -= *block;
    free(block);
}

START_TEST(the_count_is_what_jansson_takes_or_a_little_more) {
    static const char *const items[] = {"{},",
                                        "[],",
                                        "1,",
                                        "'',",
                                        "'a\\'[{,',",
                                        "[[1.5]],",
                                        "{'a':1,'b':{'c':'some longer text, with a comma'}},"};
    json_malloc_t own_malloc = NULL;
    json_free_t own_free = NULL;
    json_get_alloc_funcs(&own_malloc, &own_free);
    for (size_t i = 0; i < COUNT(items); i++) {
        const char *text = text_from((struct recipe){"[", items[i], 1 << _i, "0]"});
        size_t before = json_allocated();
        json_t *json = json_peek(test_scope(), bytes_of(text));
        size_t counted = json_allocated() - before;
        ck_assert(json && !json_nesting(bytes_of(text)).unclosed);
        json_set_alloc_funcs(held_malloc, held_free);
        json = json_loads(text, 0, NULL);
        ck_assert_uint_ge(counted, held);
        ck_assert_uint_le(counted, 2 * held);
        json_decref(json);
        json_set_alloc_funcs(own_malloc, own_free);
    }
}
END_TEST

START_TEST(the_lowest_limits_spare_tarns_own_files_and_plugins) {
    const char *plugins = test_folder();
    test_write(plugins, "dots.png", rendered("scene.json", WORDS("--set", "output.format=png")));
    test_write_text(plugins, "dotted.glsl",
                    "/*{\"description\": \"Dots.\", \"stages\": {}, \"parameters\": "
                    "{\"image\": {\"type\": \"image\", \"description\": \"Them.\"}}}*/\n");
    test_write_text(
        plugins, "dots.json",
        "{\"description\": \"A\", \"effects\": {\"dotted\": {\"image\": \"dots.png\"}}}");
    const char *lowest = "body=1,unpacked=1,files=1,text=64K,tree=1M,depth=16,side=1,pixels=1,"
                         "art=1,tiles=1,sprites=1,cels=1,frames=1,work=1,result=1";
    struct service service = service_start(WORDS("--limit", lowest, "--effects", plugins));
    service_worker(&service, 0);
    const char *documents[] = {"/v1/effects", "/v1/styles", "/v1/schema.json", "/openapi.json"};
    for (size_t i = 0; i < COUNT(documents); i++)
        ck_assert_int_eq(ask(&service, documents[i], NULL).status, 200);
    assert_too_large(post(&service, "", SCENE), "body");
    service_stop(&service, SIGTERM);
    rendered("scene.json", WORDS("--limit", "files=1", "--effects", plugins));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("limits");
    TCase *program = tcase_create("program"), *numbers = tcase_create("numbers");
    tcase_set_timeout(program, 120);
    tcase_add_checked_fixture(program, enter_folder, NULL);
    tcase_add_loop_test(program, a_text_past_a_limit_is_refused, 0, COUNT(bombs));
    tcase_add_test(program, an_override_counts_once_for_each_item);
    tcase_add_test(program, a_maps_files_count_together);
    tcase_add_test(program, an_image_is_judged_by_its_header);
    tcase_add_test(program, sprites_frames_count_together);
    tcase_add_test(program, aseprite_files_count_together);
    tcase_add_test(program, a_file_and_an_archive_are_judged_by_their_sizes);
    tcase_add_test(program, the_defaults_admit_ten_thousand_sprites_on_a_large_map);
    tcase_add_test(program, options_go_on_top_of_the_variable);
    tcase_add_test(program, a_bad_setting_is_explained);
    tcase_add_test(program, limits_reach_a_run_over_a_folder);
    tcase_add_test(program, limits_reach_the_front_and_the_workers);
    tcase_add_test(program, the_lowest_limits_spare_tarns_own_files_and_plugins);
    tcase_add_test(numbers, the_manual_has_each_limit_and_its_default);
    tcase_add_loop_test(numbers, the_count_is_what_jansson_takes_or_a_little_more, 4, 12);
    suite_add_tcase(suite, program);
    suite_add_tcase(suite, numbers);
    return suite;
}
