/* GLSL's usual habits, as a narrower language needs them. */
#include "render/shader/tidy.h"
#include "tests/support/frames.h"

#include <string.h>

static void assert_tidied(const char *source, const char *expected) {
    const char *text =
        source_tidy(test_scope(), source, &(struct tidy_options){"", "f", "E PI", true}).text;
    ck_assert_msg(strstr(text, expected), "%s", text);
}

START_TEST(names_that_the_language_keeps_are_renamed) {
    assert_tidied(
        "const float E = 0.01; float f(float PI, float PIE) { return E * PI * PIE; }",
        "const float E_ = 0.01; float f(float PI_, float PIE) { return E_ * PI_ * PIE; }");
}
END_TEST

START_TEST(constructors_get_one_type_of_scalar) {
    assert_tidied("vec2 f(int i) { return vec2(i + 1, 0.5); }", "vec2(float(i + 1), 0.5)");
    assert_tidied("vec2 f(int i) { return vec2(i); }", "vec2(float(i))");
    assert_tidied("vec3 f(vec2 p, int i) { return vec3(p, i); }", "vec3(p, float(i))");
    assert_tidied("vec2 f(ivec2 p, int i) { return vec2(i * p); }", "vec2(i * p)");
    assert_tidied("mat2 f(float a) { return mat2(a, -a, a, a); }", "mat2(vec2(a, -a), vec2(a, a))");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("tidy");
    tcase_add_test(tests, names_that_the_language_keeps_are_renamed);
    tcase_add_test(tests, constructors_get_one_type_of_scalar);
    Suite *suite = suite_create("tidy");
    suite_add_tcase(suite, tests);
    return suite;
}
