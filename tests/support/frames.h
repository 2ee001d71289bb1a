/*
 * Real renders for tests: a scene goes through an engine on the CPU renderer, and comes back as
 * pictures that libpng has decoded. A scene is written as for printf, with ' for ". The engine is
 * made at first use, so call these inside a test, never from `test_suite` or an unchecked fixture.
 */
#pragma once

#include "api/engine.h"
#include "api/scene/catalog.h"
#include "tests/support/suite.h"

struct frames {
    struct image *images; /* each whole, as a viewer shows it */
    int count;
    double seconds; /* for all of them; 0 for a plain PNG */
    struct bytes file;
};

struct engine *test_engine(void);
const struct catalog *test_catalog(void);
/* The first style after NULL, and NULL after the last. */
const char *test_style_after(const char *name);
#define test_each_style(name)                                                                      \
    for (const char *name = test_style_after(NULL); name; name = test_style_after(name))

/* Files for the rest of the test's renders. A name that is given again is replaced. */
void test_add_file(const char *name, struct bytes content);
void test_add_image(const char *name, const struct image *image);
/* Written like a scene, which suits XML too. */
PRINTF_LIKE(2) void test_add_text(const char *name, const char *format, ...);
/* For the next render only. The value is taken as it is. */
void test_override(const char *path, const char *value);
/* The same for a parameter of an effect, or with "" for the effect itself. */
void test_override_effect(const struct effect *effect, const char *key, const char *value);
/* For the next render only: turns off every effect, the sky too, that is not among these words. */
void test_only_effects(const char *names);

PRINTF_LIKE(1) struct frames test_render(const char *scene, ...);
/* With `output.format` set to png. */
PRINTF_LIKE(1) const struct image *test_render_still(const char *scene, ...);
/* Not decoded, so in any format. */
PRINTF_LIKE(1) struct bytes test_render_file(const char *scene, ...);
/* Asserts that the render fails. */
PRINTF_LIKE(1) struct error test_render_error(const char *scene, ...);
/* What a render would be given, for testing one step of it. */
PRINTF_LIKE(1) struct request test_request(const char *scene, ...);

/* A PNG or an APNG. */
struct frames test_decode(struct bytes file);

struct image *test_image(int width, int height, pixel color);
/* Opaque, with each pixel's x in its red and its y in its green. */
struct image *test_gradient(int width, int height);
void test_fill(const struct image *image, struct rect area, pixel color);
struct image *test_crop(const struct image *image, struct rect area);
/* The bounds of the pixels of exactly this colour; all zeros if there are none. */
struct rect test_bounds_of(const struct image *image, pixel color);

/* Of two images of one size. Pixels with no alpha are all the same. */
struct difference {
    int count;          /* of the pixels that differ */
    struct rect bounds; /* of those */
    int most;           /* in any channel of any pixel */
    double mean;        /* over all pixels, of the sum over the channels */
};

struct difference test_difference(const struct image *a, const struct image *b);
bool test_same_bytes(struct bytes a, struct bytes b);

/* Says where the first difference is. */
#define assert_same_image(...) assert_same_image_at(__FILE__, __LINE__, __VA_ARGS__)
void assert_same_image_at(const char *file, int line, const struct image *actual,
                          const struct image *expected);
