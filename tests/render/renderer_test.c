#include "render/gl/device.h"
#include "render/gl/renderer.h"
#include "tests/support/suite.h"

#define EGL_NO_X11
#include <EGL/egl.h>

START_TEST(a_context_that_no_longer_draws_is_noticed) {
    renderer_create(test_scope(), DEVICE_CPU);
    for (int i = 0; i < 300; i++)
        ck_assert(renderer_works());
    eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    ck_assert(!renderer_works());
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("renderer");
    TCase *tests = tcase_create("renderer");
    tcase_add_test(tests, a_context_that_no_longer_draws_is_noticed);
    suite_add_tcase(suite, tests);
    return suite;
}
