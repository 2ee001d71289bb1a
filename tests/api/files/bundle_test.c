#include "api/files/bundle.h"

#include "api/files/bytes.h"
#include "render/base/random.h"
#include "render/base/text.h"
#include "tests/support/png_file.h"
#include "tests/support/suite.h"

#include <unistd.h>

static const struct {
    const char *holder, *path, *resolved;
} paths[] = {
    {NULL, "./a//b/", "a/b"},
    {"maps/m.tmx", "../art/t.png", "art/t.png"},
    {"m.tmx", "../../a/../t.png", "../../t.png"},
    {"maps/m.tmx", "/art/t.png", "/art/t.png"},
    {"/maps/m.tmx", "..\\art\\t.png", "/art/t.png"},
    {"a/m.tmx", "..", ""},
};

START_TEST(paths_resolve_against_their_holder) {
    ck_assert_str_eq(path_resolve(test_scope(), paths[_i].holder, paths[_i].path),
                     paths[_i].resolved);
}
END_TEST

START_TEST(a_detour_never_changes_a_path) {
    static const char *const steps[] = {"a/", "bc/", "../", "./", "..d/"};
    for (uint32_t seed = 0; seed < 300; seed++) {
        struct text plain = {.scope = test_scope()}, winding = plain;
        for (uint32_t i = 0; i < 6; i++) {
            const char *step = steps[random_mix(seed, i) % COUNT(steps)];
            text_add(&plain, "%s", step);
            text_add(&winding, "%s%s", step, random_mix(seed, i + 9) % 2 ? "x/y/..//../" : "");
        }
        const char *resolved = path_resolve(test_scope(), plain.data, "f");
        ck_assert_str_eq(path_resolve(test_scope(), winding.data, "f"), resolved);
        ck_assert_str_eq(path_resolve(test_scope(), NULL, resolved), resolved);
    }
}
END_TEST

static const struct place asker = {.file = "maps/lake.tmx", .line = 3};

struct wish {
    struct bundle *bundle;
    const char *path;
};

static void open_wish(struct scope *scope, void *context) {
    (void)scope;
    const struct wish *wish = context;
    bundle_open(wish->bundle, wish->path, asker);
}

static struct error refusal(struct bundle *bundle, const char *path) {
    return test_failure(open_wish, &(struct wish){bundle, path});
}

static struct bundle *bundle_with(const char *path, const char *text) {
    struct bundle *bundle = bundle_create(test_scope());
    bundle_add(bundle, path, bytes_of(text));
    return bundle;
}

START_TEST(a_missing_file_names_its_asker_and_the_near_miss) {
    struct error error = refusal(bundle_with("art/tile.png", "x"), "../art/tiles.png");
    ck_assert_int_eq(error.code, ERROR_MISSING_FILE);
    ck_assert_int_eq(error.line, 3);
    assert_contains(error.detail, "\"art/tiles.png\", which \"maps/lake.tmx\" asks for");
    assert_contains(error.detail, "Did you mean \"art/tile.png\"?");
}
END_TEST

START_TEST(only_a_disk_bundle_reads_the_disk) {
    const char *folder = test_folder(), *path = test_write_text(folder, "tiles.png", "abc");
    ck_assert_int_eq(refusal(bundle_create(test_scope()), path).code, ERROR_MISSING_FILE);
    struct bundle *bundle = bundle_create_on_disk(test_scope());
    ck_assert_mem_eq(bundle_open(bundle, path, asker)->bytes.data, "abc", 3);
    assert_contains(refusal(bundle, folder).detail, "is a folder");
    assert_contains(refusal(bundle, scope_format(test_scope(), "%s/tile.png", folder)).detail,
                    path);
    ck_assert_uint_eq(bundle_count(bundle), 1);
}
END_TEST

START_TEST(a_bare_name_stands_for_one_file_only) {
    struct bundle *bundle = bundle_with("t.png", "x");
    ck_assert_str_eq(bundle_open(bundle, "../day/t.png", asker)->path, "day/t.png");
    ck_assert_uint_eq(bundle_open(bundle, "../../day/t.png", asker)->bytes.size, 1);
    assert_contains(refusal(bundle, "../night/t.png").detail, "could be");
}
END_TEST

static const struct {
    const char *files[3], *path;
    const char *meant; /* or NULL, and then words of the error */
    const char *words;
} loose[] = {
    {{"art/tiles.png"}, "..\\ART\\Tiles.PNG", "art/tiles.png"},
    {{"maps/e\xcc\x81t\xc3\xa9.png"}, "\xc3\x89te\xcc\x81.png", "maps/e\xcc\x81t\xc3\xa9.png"},
    {{"art/t.png", "maps/t.png"}, "C:\\Users\\me\\game\\art\\t.png", "art/t.png"},
    {{"maps/sets/t.png"}, "/nowhere/Sets/T.png", "maps/sets/t.png"},
    {{"maps/old/t.png"}, "C:/art/gfx/t.png", NULL, "Did you mean \"maps/old/t.png\""},
    {{"maps/old/gfx/t.png"}, "C:/art/gfx/t.png", NULL, "Did you mean"},
    {{"maps/old/t.png"}, "../../../nowhere/t.png", NULL, "Did you mean"},
    {{"maps/old/t.png"}, "../../t.png", NULL, "Did you mean"},
    {{"maps/t.png"}, "../../../nowhere/t.png", "maps/t.png"},
    {{"maps/T.png", "maps/t.png"}, "T.png", "maps/T.png"},
    {{"maps/T.png", "maps/t.png"}, "t.PNG", NULL, "could be any of"},
    {{"maps/a/t.png", "a/t.png"}, "D:/a/t.png", NULL, "could be any of"},
    {{"day/t.png"}, "../night/t.png", NULL, "asks for"},
};

/* Each file holds its own path. */
START_TEST(a_loose_path_finds_its_file_when_one_matches) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", asker.file, "");
    struct bundle *bundles[] = {bundle_create(test_scope()), bundle_create_on_disk(test_scope())};
    for (const char *const *file = loose[_i].files; *file; file++) {
        bundle_add(bundles[0], *file, bytes_of(*file));
        test_write_text(".", *file, *file);
    }
    for (size_t i = 0; i < COUNT(bundles); i++)
        if (loose[_i].meant)
            ck_assert(bytes_start_with(bundle_open(bundles[i], loose[_i].path, asker)->bytes,
                                       loose[_i].meant));
        else
            assert_contains(refusal(bundles[i], loose[_i].path).detail, loose[_i].words);
}
END_TEST

START_TEST(a_guess_is_named_and_stands_for_one_path) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", "maps/t.png", "x");
    struct bundle *bundle =
        _i ? bundle_create_on_disk(test_scope()) : bundle_with("maps/t.png", "x");
    bundle_open(bundle, "T.png", asker);
    bundle_open(bundle, "C:/day/maps/t.png", asker);
    struct guesses guesses = bundle_guesses(bundle);
    ck_assert_uint_eq(guesses.count, 1);
    ck_assert_str_eq(guesses.items->path, "C:/day/maps/t.png");
    ck_assert_str_eq(guesses.items->file, "maps/t.png");
    bundle = _i ? bundle : bundle_with("maps/t.png", "x");
    bundle_open(bundle, "C:/day/t.png", asker);
    assert_contains(refusal(bundle, "C:/night/t.png").detail, "could be");
}
END_TEST

static size_t memory_to_find(int count, const char *start) {
    struct scope *scope = scope_create_child(test_scope());
    const char *folder = test_folder(), *holder = scope_format(scope, "%s/m.tmx", folder);
    for (int i = 0; i < count; i++)
        test_write_text(folder, scope_format(test_scope(), "art/t%d.png", i), "x");
    struct bundle *bundle = bundle_create_on_disk(scope);
    for (int i = 0; i < count; i++)
        bundle_open(bundle, scope_format(scope, "%sArt/T%d.PNG", start, i), (struct place){holder});
    return scope_size(scope);
}

START_TEST(loose_paths_take_memory_in_proportion) {
    const char *start = _i ? "C:/game/" : "";
    ck_assert_uint_lt(memory_to_find(400, start), 5 * memory_to_find(100, start));
}
END_TEST

START_TEST(an_lfs_pointer_is_named) {
    struct bundle *bundle =
        bundle_with("maps/t.png", "version https://git-lfs.github.com/spec/v1\n");
    ck_assert_int_eq(refusal(bundle, "t.png").code, ERROR_LFS_POINTER);
}
END_TEST

static void add_other_bytes(struct scope *scope, void *bundle) {
    (void)scope;
    bundle_add(bundle, "./a", bytes_of("two"));
}

START_TEST(a_path_holds_one_content) {
    struct bundle *bundle = bundle_with("a", "one");
    ck_assert_ptr_eq(bundle_add(bundle, "a", bytes_of("one")), bundle_file(bundle, 0));
    ck_assert_int_eq(test_failure(add_other_bytes, bundle).code, ERROR_BAD_UPLOAD);
}
END_TEST

START_TEST(an_image_is_decoded_once) {
    struct bundle *bundle = bundle_create(test_scope());
    bundle_add(bundle, "maps/t.png", test_png_of_positions(2, 2));
    ck_assert_ptr_eq(bundle_image(bundle, "t.png", asker),
                     bundle_image(bundle, "../maps/t.png", asker));
}
END_TEST

static void open_moved(struct scope *scope, void *holder) {
    bundle_open(bundle_create_on_disk(scope), "beach.png", (struct place){holder});
}

START_TEST(a_moved_file_is_the_near_miss_and_its_asker_is_not) {
    const char *folder = test_folder();
    void *holder = (void *)test_write_text(folder, "beach.tsx", "");
    ck_assert_ptr_null(strstr(test_failure(open_moved, holder).detail, "Did you mean"));
    test_write_text(folder, "Art/BEACH.PNG", "");
    assert_contains(test_failure(open_moved, holder).detail, "Art/BEACH.PNG");
}
END_TEST

static void open_asset(struct scope *scope, void *bundle) {
    (void)scope;
    bundle_open(bundle, "late.png", (struct place){0});
}

static struct bundle *with_assets(const char *folder) {
    struct bundle *bundle = bundle_create(test_scope());
    bundle_use_assets(bundle, folder);
    return bundle;
}

START_TEST(an_asset_that_was_missed_may_be_there_now) {
    const char *folder = test_folder();
    struct bundle *without = with_assets(folder), *with = with_assets(folder);
    test_failure(open_asset, without);
    test_write_text(folder, "late.png", "here");
    open_asset(test_scope(), with);
    ck_assert(!bundle_repeats(with_assets(folder), without, NULL));
    ck_assert(bundle_repeats(with_assets(folder), with, NULL));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("bundle");
    tcase_add_loop_test(tests, paths_resolve_against_their_holder, 0, COUNT(paths));
    tcase_add_test(tests, a_detour_never_changes_a_path);
    tcase_add_test(tests, an_asset_that_was_missed_may_be_there_now);
    tcase_add_test(tests, a_missing_file_names_its_asker_and_the_near_miss);
    tcase_add_test(tests, only_a_disk_bundle_reads_the_disk);
    tcase_add_test(tests, a_bare_name_stands_for_one_file_only);
    tcase_add_loop_test(tests, a_loose_path_finds_its_file_when_one_matches, 0, COUNT(loose));
    tcase_add_loop_test(tests, a_guess_is_named_and_stands_for_one_path, 0, 2);
    tcase_add_loop_test(tests, loose_paths_take_memory_in_proportion, 0, 2);
    tcase_add_test(tests, an_lfs_pointer_is_named);
    tcase_add_test(tests, a_path_holds_one_content);
    tcase_add_test(tests, an_image_is_decoded_once);
    tcase_add_test(tests, a_moved_file_is_the_near_miss_and_its_asker_is_not);
    Suite *suite = suite_create("bundle");
    suite_add_tcase(suite, tests);
    return suite;
}
