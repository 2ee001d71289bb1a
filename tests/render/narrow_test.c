/* GLSL's usual habits, as a narrower language needs them. */
#include "render/shader/narrow.h"
#include "tests/support/frames.h"

#include <string.h>

static void assert_narrowed(const char *source, const char *expected) {
    const char *text =
        source_narrow(test_scope(), source, "uniform float seed : hint_range(0, 1) = 0.0;", "E PI");
    ck_assert_msg(strstr(text, expected), "%s", text);
}

START_TEST(names_that_the_language_keeps_are_renamed) {
    assert_narrowed(
        "const float E = 0.01; float f(float PI, float PIE) { return E * PI * PIE; }",
        "const float E_ = 0.01; float f(float PI_, float PIE) { return E_ * PI_ * PIE; }");
}
END_TEST

START_TEST(constructors_get_one_type_of_scalar) {
    assert_narrowed("vec2 f(int i) { return vec2(i + 1, 0.5); }", "vec2(float(i + 1), 0.5)");
    assert_narrowed("vec2 f(int i) { return vec2(i); }", "vec2(float(i))");
    assert_narrowed("vec3 f(vec2 p, int i) { return vec3(p, i); }", "vec3(p, float(i))");
    assert_narrowed("vec2 f(ivec2 p, int i) { return vec2(i * p); }", "vec2(i * p)");
    assert_narrowed("mat2 f(float a) { return mat2(a, -a, a, a); }",
                    "mat2(vec2(a, -a), vec2(a, a))");
}
END_TEST

START_TEST(a_function_follows_those_that_it_calls) {
    assert_narrowed("int z; int c(void); int b() { return c(); } int a() { return b(); }"
                    " const int K = 1; int c(void) { return K; } int c(); int d() { return c(); }",
                    "int z; const int K = 1; int c() { return K; } int b() { return c(); }"
                    " int a() { return b(); } int d() { return c(); }");
}
END_TEST

static const char *const locals[][2] = {
    {"float f(float seed) { return seed; } float g() { return seed; }",
     "f(float local1_seed) { return local1_seed; } float g() { return seed; }"},
    {"void f(S s) { { float a = max(1., seed), seed = seed * s.seed; a = seed; } g(seed); }",
     "a = max(1., seed), local1_seed = seed * s.seed; a = local1_seed; } g(seed); }"},
    {"const int J = 1, K = 2; int f() { for (int K = 0; K < 2; K++) g(K); return K; }",
     "(int local1_K = 0; local1_K < 2; local1_K++) g(local1_K); return K; }"},
    {"int f(int a) { { int a = a; g(a); } { int b; } int b; return a; }",
     "f(int a) { { int local1_a = a; g(local1_a); } { int b; } int b; return a; }"},
    {"struct S { float a, seed; }; void f(float a) { if (a > 0.) a = 1.; else a = seed; }",
     "{ float a, seed; }; void f(float a) { if (a > 0.) a = 1.; else a = seed; }"},
};

START_TEST(a_local_that_hides_a_name_gets_its_own) {
    assert_narrowed(locals[_i][0], locals[_i][1]);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("narrow");
    tcase_add_test(tests, names_that_the_language_keeps_are_renamed);
    tcase_add_test(tests, constructors_get_one_type_of_scalar);
    tcase_add_test(tests, a_function_follows_those_that_it_calls);
    tcase_add_loop_test(tests, a_local_that_hides_a_name_gets_its_own, 0, COUNT(locals));
    Suite *suite = suite_create("narrow");
    suite_add_tcase(suite, tests);
    return suite;
}
