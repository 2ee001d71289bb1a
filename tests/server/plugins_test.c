#include "tests/server/harness.h"
#include "tests/support/png_file.h"

#define HEADER(parameters)                                                                         \
    "/*{\n\"description\": \"d\",\n\"stages\": {\"paint\": 90},\n\"parameters\": {\n" parameters   \
    "\n}}*/\n"
#define LEVEL(rest) "\"level\": {\"type\": \"number\", \"description\": \"d\",\n" rest "}"
#define SOUND_LEVEL LEVEL("\"range\": [0, 1], \"default\": 0.5")
#define PAINT(body) "void glow_paint(inout Water water) {\n" body "\n}\n"
#define GLOW HEADER(SOUND_LEVEL) PAINT("water.color = vec3(glow_level);")
#define STYLE(effects) "{\"description\": \"d\",\n\"effects\": {\n" effects "}}"

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", "scene.json", SCENE);
}

static const struct {
    const char *name, *text;
    int line;
    const char *words;
} broken[] = {
    {"glow.glsl", PAINT(""), 1, "start with its header"},
    {"glow.glsl", HEADER("\"a\": ,"), 5, "not valid JSON"},
    {"glow.glsl", "/*{\n\"format\": 2, \"novelty\": 1}*/", 2, "newer tarn"},
    {"seed.glsl", GLOW, 1, "key of the scene"},
    {"where.glsl", GLOW, 1, "key of the scene"},
    {"my-glow.glsl", GLOW, 1, "cannot be a name"},
    {"glow.glsl", HEADER("\"a__b\": {\"type\": \"image\", \"description\": \"d\"}") PAINT(""), 5,
     "cannot be a name"},
    {"glow.glsl", HEADER("\"a\": {\"type\": \"colour\", \"description\": \"d\"}") PAINT(""), 5,
     "Did you mean \"color\""},
    {"glow.glsl", HEADER(LEVEL("\"range\": [0, 1]")) PAINT(""), 5, "\"default\" is missing"},
    {"glow.glsl", HEADER(LEVEL("\"range\": [0, 1], \"default\": 2")) PAINT(""), 6, "from 0 to 1"},
    {"glow.glsl", HEADER(SOUND_LEVEL), 3, "void glow_paint(inout Water water)"},
    {"glow.glsl", HEADER(SOUND_LEVEL) PAINT("water.color = absent;"), 9, "absent"},
    {"glow.glsl", HEADER(SOUND_LEVEL) PAINT("\nwater.color = = 1;"), 10, "does not compile"},
    {"glow.glsl", HEADER(SOUND_LEVEL) "void glow_paint(inout Water water) {\n", 8, "braces"},
    {"glow.glsl", HEADER(SOUND_LEVEL) PAINT("\n#ifdef WITH_tint\nabsent();\n#endif"), 11,
     "beside the other"},
    {"glow.glsl",
     HEADER("\"on\": {\"type\": \"boolean\", \"default\": false, \"description\": \"d\"}")
         PAINT("float list[glow_on ? -1 : 1];"),
     8, "when \"on\""},
    {"glow.glsl",
     HEADER("\"mode\": {\"type\": \"choice\", \"values\": [\"a\", \"b\", \"c\"], \"default\": "
            "\"a\", \"description\": \"d\"}") PAINT("float list[2 - glow_mode];"),
     8, "when \"mode\" is 2"},
    {"glow.glsl", HEADER(SOUND_LEVEL) "float glow_a;\nsteady flaot glow_b;\n" PAINT(""), 9,
     "does not compile"},
    {"glow.glsl", HEADER(SOUND_LEVEL) "float glow_a;\nfloat glow_b = absent;\n" PAINT(""), 9,
     "absent"},
    {"glow.glsl",
     HEADER(SOUND_LEVEL) "float glow_a[2];\nvoid glow_prepare() {\nabsent();}" PAINT(""), 10,
     "absent"},
    {"glow.glsl", HEADER(SOUND_LEVEL) PAINT("lighten(1.0);"), 9, "are: vec3 lighten(vec3, float)"},
    {"own.json", STYLE("\"tint\": true,\n\"tnit\": true"), 4, "Did you mean \"tint\""},
    {"own.json", STYLE("\"noise\": {\n\"image\": \"absent.png\"}"), 4, "fx/absent.png"},
};

START_TEST(a_broken_plugin_is_reported_with_its_line) {
    test_write_text(".", FORMAT("fx/%s", broken[_i].name), broken[_i].text);
    struct test_outcome outcome = TARN("render", "scene.json", "-o", "a.png", "--effects", "fx");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, FORMAT("fx/%s:%d: ", broken[_i].name, broken[_i].line));
    assert_contains(outcome.err, broken[_i].words);
}
END_TEST

START_TEST(the_service_does_not_start_with_a_broken_plugin) {
    test_write_text(".", "fx/glow.glsl", HEADER(SOUND_LEVEL) PAINT("water.color = absent;"));
    setenv("TARN_EFFECTS", "fx", true);
    struct test_outcome outcome = TARN("serve", "--listen", "127.0.0.1:0", "--workers", "2");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "fx/glow.glsl:9: ");
    ck_assert_int_eq(TARN("describe", "effects", "--effects", "absent").status, 2);
}
END_TEST

#define SHOW(value) PAINT("water.color = vec3(" value ");")

/* Each paints all the water 0.5, with globals. */
static const char *const with_globals[] = {
    "steady float glow_a;\nvoid glow_prepare() { glow_a = glow_level; }\n" SHOW("glow_a"),
    "steady vec2 glow_a;\nsteady mat3 glow_b;\nvoid glow_prepare(void) { glow_a = vec2(0.25); "
    "glow_b = mat3(2.0); }" SHOW("glow_a.y * glow_b[1][1]"),
    "highp float glow_a = 0.125, glow_b = min(0.375, 1.0);\n" SHOW("glow_a + glow_b"),
    /* No pixel sees what another has left. */
    "float glow_a;\n" PAINT("glow_a += 0.5; water.color = vec3(glow_a);"),
    "int glow_a = 1;\nfloat glow_next() { return float(glow_a++); }\n" SHOW("0.5 * glow_next()"),
    PAINT("glow_level *= 2.0; water.color = vec3(0.5 * glow_level);"),
    "#define GLOW_N 2\nstruct GlowPair { float state; Spot place; };\nGlowPair "
    "glow_a[GLOW_N];\nvoid glow_prepare() { glow_a[1].state = 0.5; }" SHOW("glow_a[1].state"),
    "const int GLOW_N = 2;\nfloat[GLOW_N] glow_a = float[](0.0, 0.5);\n" SHOW("glow_a[1]"),
    "float glow_a;\n#define GLOW_A \\\n glow_a\nvoid glow_set(out float a);\nvoid glow_prepare() { "
    "glow_set(glow_a); }\nvoid glow_set(out float a) { a = 0.5; }" SHOW("GLOW_A"),
    "#ifdef WITH_tint\nfloat glow_a = 0.5;\n#else\nfloat glow_a = 0.5;\n#endif\n" SHOW("glow_a"),
    "#ifdef WITH_absent\nfloat glow_a = 0.1;\n#else\nfloat glow_a = 0.5;\n#endif\n" SHOW("glow_a"),
    "void glow_prepare() {}\nconst float GLOW_A = 0.5;\nfloat glow_a = GLOW_A;\n" SHOW("glow_a"),
    "float glow_a = 1.0;\n" PAINT(
        "float a = min(0.25, glow_a), glow_a = min(a, glow_a), b = glow_a; "
        "water.color = vec3(glow_a + b);"),
    "float glow_a = 0.25; // float glow_b;\n/* { */" PAINT(
        "float state = glow_a; { float glow_a = glow_a * 0.0; state += glow_a; } water.color = "
        "vec3(state + glow_a);"),
    /* A loop's counter hides a global only until the loop ends. */
    "float glow_a = 0.25;\n" PAINT("float a = 0.0; for (int glow_a = 0; glow_a < 2; glow_a++) a += "
                                   "0.25 * float(glow_a); water.color = vec3(a + glow_a);"),
    "void glow_prepare() { base_color = vec3(0.5); }\nvec3 glow_of(vec3 base_color) { return "
    "base_color; }" SHOW("glow_of(pale_water(0.0, 0.0))"),
};

START_TEST(a_plugin_with_globals_draws_what_it_says) {
    test_write_text(".", "plain/glow.glsl", GLOW);
    test_write_text(".", "fx/glow.glsl", FORMAT(HEADER(SOUND_LEVEL) "%s", with_globals[_i]));
    test_write_text(".", "plain/own.json", STYLE("\"glow\": true"));
    test_write_text(".", "fx/own.json", STYLE("\"glow\": true"));
    ck_assert(same_bytes(rendered("scene.json", WORDS("--effects=plain", "--style=own")),
                         rendered("scene.json", WORDS("--effects=fx", "--style=own"))));
}
END_TEST

START_TEST(a_released_plugin_draws_as_its_rewritten_self) {
    const char *scene = new_file("scene.json", SCENE);
    ck_assert(same_bytes(
        rendered(scene, WORDS("--effects=examples/plugins", "--set=water.caustics=true")),
        rendered(scene,
                 WORDS("--effects=tests/server/released/plugins", "--set=water.caustics=true"))));
}
END_TEST

static const char *as_on_windows(const char *text) {
    struct text saved = {.scope = test_scope()};
    text_add(&saved, "\xef\xbb\xbf");
    for (; *text; text++)
        text_add(&saved, "%s%c", *text == '\n' ? "\r" : "", *text);
    return text_string(&saved);
}

START_TEST(a_byte_order_mark_and_crlf_change_nothing) {
    test_write_text(".", "unix/glow.glsl", GLOW);
    test_write_text(".", "windows/glow.glsl", as_on_windows(GLOW));
    test_write_text(".", "windows/own.json", as_on_windows(STYLE("\"glow\": true")));
    struct bytes plain = rendered("scene.json", WORDS("--effects=unix", "--set=water.glow=true"));
    ck_assert(same_bytes(plain, rendered("scene.json", WORDS("--effects=windows", "--style=own"))));
    ck_assert(!same_bytes(plain, rendered("scene.json", NULL)));
}
END_TEST

START_TEST(a_replacement_worker_has_the_plugins_and_pictures_of_the_start) {
    test_write(".", "fx/art/grain.png", test_png_of_positions(64, 64));
    test_write_text(".", "fx/glow.glsl",
                    HEADER("\"image\": {\"type\": \"image\", \"description\": \"d\"}")
                        PAINT("water.color = image_at(glow_image, water.plane).rgb;"));
    test_write_text(".", "fx/own.json", STYLE("\"glow\": {\"image\": \"art/grain.png\"}"));
    struct bytes expected = rendered("scene.json", WORDS("--effects=fx", "--style=own"));
    ck_assert(same_bytes(
        expected,
        rendered("scene.json", WORDS("--effects=fx", "--set=water.glow.image=fx/art/grain.png"))));

    struct service service = service_start(WORDS("--effects", "fx"));
    pid_t first = service_worker(&service, 0);
    ck_assert_int_eq(rename("fx", "moved"), 0);
    ck_assert_int_eq(kill(first, SIGKILL), 0);
    service_worker(&service, 1);
    ck_assert(same_bytes(expected, picture_of(post(&service, "?water.style=own", SCENE))));
    assert_contains((const char *)ask(&service, "/v1/effects", NULL).body.data, "\"glow\"");
    assert_contains((const char *)ask(&service, "/v1/schema.json", NULL).body.data, "\"own\"");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_style_can_turn_the_sky_off_and_a_scene_can_turn_it_on) {
    test_write_text(".", "fx/dull.json", STYLE("\"reflection\": true, \"sky\": false"));
    struct bytes dull = rendered("scene.json", WORDS("--effects=fx", "--style=dull"));
    ck_assert(!same_bytes(
        dull, rendered("scene.json", WORDS("--effects=fx", "--style=dull", "--set=sky.clouds=1"))));
    ck_assert(same_bytes(
        dull, rendered("scene.json", WORDS("--effects=fx", "--style=dull", "--set=sky=false"))));
}
END_TEST

static struct bytes rendered_with_keys(const char *keys, const char *setting) {
    test_write_text(".", "fx/glow.glsl", FORMAT("/*{%s%s", keys, &GLOW[strlen("/*{")]));
    test_write_text(".", "open.json",
                    "{\"tilemap\": {\"rows\": [\"  \", \"~~\"]}, \"sky\": {\"backdrop\": true}, "
                    "\"output\": {\"format\": \"png\"}}");
    return rendered("open.json", WORDS("--effects=fx", "--set", setting));
}

START_TEST(a_header_says_when_its_effect_draws) {
    const char *on = "water.glow=true", *off = "water.glow=false", *usual = "seed=0";
    ck_assert(!same_bytes(rendered_with_keys("\"on_by_default\": true,", usual),
                          rendered_with_keys("", usual)));
    ck_assert(same_bytes(rendered_with_keys("\"on_by_default\": true,", off),
                         rendered_with_keys("", off)));
    struct bytes in_water = rendered_with_keys("", on);
    ck_assert(same_bytes(in_water, rendered_with_keys("\"air\": \"splashes\",", on)));
    ck_assert(!same_bytes(in_water, rendered_with_keys("\"air\": \"backdrop\",", on)));
}
END_TEST

static const char *const taken_styles[] = {"auto", "pixel", "toon"};

START_TEST(a_style_takes_a_built_in_name_and_leaves_the_default_alone) {
    const char *name = taken_styles[_i], *style = FORMAT("--style=%s", name);
    test_write_text(".", FORMAT("fx/%s.json", name), STYLE("\"foam\": true"));
    test_write_text(".", "fx/own.json", STYLE("\"foam\": true"));
    ck_assert(same_bytes(rendered("scene.json", WORDS("--effects=fx", style)),
                         rendered("scene.json", WORDS("--effects=fx", "--style=own"))));
    ck_assert(
        same_bytes(rendered("scene.json", WORDS("--effects=fx")), rendered("scene.json", NULL)));
    ck_assert(
        same_bytes(rendered("scene.json", WORDS("--effects=fx", FORMAT("--style=tarn_%s", name))),
                   rendered("scene.json", WORDS(style))));
}
END_TEST

/* A body's effect, the scene's, some that others read, and the start of `art_at` and `pool_at`. */
static const char *const taken_names[] = {"tint", "sky", "flow", "waves", "dashes", "art", "pool"};

/* An effect with @ for its name, which a second one and a style use. */
static void write_plugins_called(const char *folder, const char *name) {
    static const char *const files[][2] = {
        {"@.glsl", HEADER(SOUND_LEVEL) "steady float @_height;\n"
                                       "float @_at(Water water, vec2 by) { return @_height; }\n"
                                       "void @_prepare() { @_height = @_level; }\n"
                                       "void @_paint(inout Water water) {\n"
                                       "water.color.r = @_at(water, vec2(0.0)); }"},
        {"a.glsl", HEADER("") "void a_paint(inout Water water) {\n"
                              "#ifdef WITH_@\nwater.color.g *= @_level;\n#endif\n}"},
        {"own.json", STYLE("\"@\": {\"level\": 0.25}, \"a\": true")}};
    for (size_t i = 0; i < COUNT(files); i++) {
        struct text both[2] = {{.scope = test_scope()}, {.scope = test_scope()}};
        for (size_t part = 0; part < 2; part++)
            for (const char *at = files[i][part]; *at; at++)
                text_add(&both[part], "%s", *at == '@' ? name : (char[]){*at, 0});
        test_write_text(".", FORMAT("%s/%s", folder, text_string(&both[0])), text_string(&both[1]));
    }
}

START_TEST(an_effect_draws_the_same_whatever_built_in_name_it_has) {
    write_plugins_called("free", "glow");
    write_plugins_called("fx", taken_names[_i]);
    ck_assert(same_bytes(rendered("scene.json", WORDS("--effects=free", "--style=own")),
                         rendered("scene.json", WORDS("--effects=fx", "--style=own"))));
    const char *on = FORMAT("--set=water.%s.level=1", taken_names[_i]);
    struct bytes beside = rendered("scene.json", WORDS("--effects=fx", "--style=river", on));
    ck_assert(same_bytes(beside, rendered("scene.json", WORDS("--effects=free", "--style=river",
                                                              "--set=water.glow.level=1"))));
    struct bytes plain = rendered("scene.json", WORDS("--style=river"));
    ck_assert(!same_bytes(plain, beside));
    ck_assert(same_bytes(plain, rendered("scene.json", WORDS("--effects=fx", "--style=river"))));
}
END_TEST

START_TEST(a_built_in_effect_whose_name_is_taken_has_another) {
    write_plugins_called("fx", "tint");
    ck_assert(same_bytes(
        rendered("scene.json", WORDS("--effects=fx", "--set=water.tarn_tint.color=#f00")),
        rendered("scene.json", WORDS("--set=water.tint.color=#f00"))));
}
END_TEST

START_TEST(an_error_from_the_sketch_names_the_scene) {
    test_write_text(".", "odd.json", "{\"tilemap\": {\"rows\": [\"~?\"]}}");
    assert_contains(TARN("render", "odd.json", "-o", "a.png").err, "odd.json: /tilemap/rows/0: ");
}
END_TEST

START_TEST(the_example_plugin_draws) {
    struct bytes with = rendered(new_file("scene.json", SCENE),
                                 WORDS("--effects=examples/plugins", "--style=lagoon"));
    struct bytes without = rendered(
        new_file("scene.json", SCENE),
        WORDS("--effects=examples/plugins", "--style=lagoon", "--set=water.caustics=false"));
    ck_assert(!same_bytes(with, without));
}
END_TEST

static const char *block_of_the_guide(const char *opening) {
    const char *start = strstr(text_of("docs/plugins.md"), opening) + strlen(opening);
    return FORMAT("%.*s", (int)(strstr(start, "```") - start), start);
}

START_TEST(the_guides_effect_and_style_draw) {
    const char *folder = test_folder();
    test_write_text(folder, "pulse.glsl", block_of_the_guide("```glsl\n"));
    test_write_text(folder, "pond.json", block_of_the_guide("```json\n"));
    rendered(new_file("scene.json", SCENE), WORDS("--effects", folder, "--style=pond"));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("plugins");
    TCase *tests = tcase_create("plugins"), *example = tcase_create("example");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_loop_test(tests, a_broken_plugin_is_reported_with_its_line, 0, COUNT(broken));
    tcase_add_test(tests, the_service_does_not_start_with_a_broken_plugin);
    tcase_add_test(tests, a_byte_order_mark_and_crlf_change_nothing);
    tcase_add_test(tests, a_replacement_worker_has_the_plugins_and_pictures_of_the_start);
    tcase_add_test(tests, a_style_can_turn_the_sky_off_and_a_scene_can_turn_it_on);
    tcase_add_test(tests, a_header_says_when_its_effect_draws);
    tcase_add_loop_test(tests, a_style_takes_a_built_in_name_and_leaves_the_default_alone, 0,
                        COUNT(taken_styles));
    tcase_add_loop_test(tests, an_effect_draws_the_same_whatever_built_in_name_it_has, 0,
                        COUNT(taken_names));
    tcase_add_test(tests, a_built_in_effect_whose_name_is_taken_has_another);
    tcase_add_test(tests, an_error_from_the_sketch_names_the_scene);
    tcase_add_loop_test(tests, a_plugin_with_globals_draws_what_it_says, 0, COUNT(with_globals));
    tcase_add_test(example, a_released_plugin_draws_as_its_rewritten_self);
    tcase_add_test(example, the_example_plugin_draws);
    tcase_add_test(example, the_guides_effect_and_style_draw);
    suite_add_tcase(suite, tests);
    suite_add_tcase(suite, example);
    return suite;
}
