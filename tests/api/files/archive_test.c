#include "api/files/archive.h"

#include "api/files/bytes.h"
#include "api/scene/request.h"
#include "render/base/random.h"
#include "tests/support/frames.h"

#include <archive.h>
#include <archive_entry.h>

struct member {
    const char *path, *text; /* a link's text is its target */
    mode_t type;             /* 0 for a plain file, AE_IFREG for a hard link */
};

static const struct wrapping {
    int format, filter;
} wrappings[] = {
    {ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE},
    {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE},
    {ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_NONE},
    {ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_GZIP},
    {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_BZIP2},
    {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_XZ},
    {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_ZSTD},
};

enum {
    ZIP,
    TAR,
    ROOM = 1 << 16
};

/* `members` end with one that has no path. */
static struct bytes pack(int wrapping, const struct member *members) {
    uint8_t *data = NEW(test_scope(), uint8_t, ROOM);
    size_t size = 0;
    struct archive *writer = archive_write_new();
    archive_write_set_format(writer, wrappings[wrapping].format);
    archive_write_add_filter(writer, wrappings[wrapping].filter);
    ck_assert_int_eq(archive_write_open_memory(writer, data, ROOM, &size), ARCHIVE_OK);
    for (const struct member *member = members; member->path; member++) {
        struct archive_entry *entry = archive_entry_new();
        size_t length = member->type ? 0 : strlen(member->text);
        archive_entry_set_pathname(entry, member->path);
        archive_entry_set_mode(entry, (member->type ? member->type : AE_IFREG) | 0644);
        archive_entry_set_symlink(entry, member->type == AE_IFLNK ? member->text : NULL);
        archive_entry_set_hardlink(entry, member->type == AE_IFREG ? member->text : NULL);
        archive_entry_set_size(entry, (la_int64_t)length);
        ck_assert_int_eq(archive_write_header(writer, entry), ARCHIVE_OK);
        if (length)
            archive_write_data(writer, member->text, length);
        archive_entry_free(entry);
    }
    ck_assert_int_eq(archive_write_free(writer), ARCHIVE_OK);
    return (struct bytes){data, size};
}

#define PACK(wrapping, ...) pack(wrapping, (const struct member[]){__VA_ARGS__, {0}})

static struct request upload(struct bytes body) {
    return request_from_upload(test_scope(), NULL, body);
}

static void try_upload(struct scope *scope, void *body) {
    request_from_upload(scope, NULL, *(struct bytes *)body);
}

START_TEST(random_files_come_back) {
    struct member members[9] = {0};
    for (uint32_t i = 0; i + 1 < COUNT(members); i++) {
        uint32_t random = random_mix((uint32_t)_i, i);
        members[i].path = scope_format(test_scope(), "top/%u/rivière %u", i % 3, random);
        members[i].text = scope_format(test_scope(), "%.*u", (int)(random % 2000), i);
    }
    const struct bundle *files = upload(pack(_i, members)).files;
    ck_assert_uint_eq(bundle_count(files), COUNT(members) - 1);
    for (size_t i = 0; members[i].path; i++) {
        ck_assert_str_eq(bundle_file(files, i)->path, members[i].path + strlen("top/"));
        ck_assert(test_same_bytes(bundle_file(files, i)->bytes, bytes_of(members[i].text)));
    }
}
END_TEST

START_TEST(litter_and_links_are_passed_over) {
    const char *outside = test_write_text(test_folder(), "other.tmx", "<map/>");
    struct request request = upload(PACK(_i, {"game/", "", AE_IFDIR}, {"game/a.tmx", "<map/>"},
                                         {"game/._a.tmx", "x"}, {"__MACOSX/game/b.tmx", "x"},
                                         {".DS_Store", "x"}, {"game/c.tmx", outside, AE_IFLNK}));
    ck_assert_uint_eq(bundle_count(request.files), 1);
    ck_assert_str_eq(request.map->path, "a.tmx");
}
END_TEST

START_TEST(scene_json_wins_over_other_scenes) {
    struct request request =
        upload(PACK(ZIP, {"night.json", "{\"tilemap\": 1}"}, {"scene.json", "{}"}));
    ck_assert_str_eq(request.scene->path, "scene.json");
}
END_TEST

START_TEST(a_name_from_windows_is_code_page_437) {
    ck_assert_str_eq(upload(PACK(ZIP, {"caf\x82.tmx", "<map/>"})).map->path, "café.tmx");
}
END_TEST

START_TEST(a_cut_or_a_changed_zip_is_refused) {
    struct bytes whole = PACK(ZIP, {"a.tmx", "<map>some text to pack</map>"});
    for (size_t size = 4; size < whole.size; size++)
        ck_assert_int_eq(test_failure(try_upload, &(struct bytes){whole.data, size}).code,
                         ERROR_BAD_UPLOAD);
    uint8_t *directory = memmem(whole.data, whole.size, "PK\7\10", 4);
    directory[-8] ^= 1;
    ck_assert_int_eq(test_failure(try_upload, &whole).code, ERROR_BAD_UPLOAD);
}
END_TEST

static void unpack_more(struct scope *scope, void *unpacked) {
    unpack_archive(scope, &(struct file){"a.tar", PACK(TAR, {"a", "some text"})}, unpacked);
}

START_TEST(limits_hold_over_all_archives) {
    assert_contains(test_failure(unpack_more, &(struct unpacked){.size = (512 << 20) - 5}).detail,
                    "\"unpacked\"");
    assert_contains(test_failure(unpack_more, &(struct unpacked){.entries = 20000}).detail,
                    "\"files\"");
}
END_TEST

START_TEST(another_kind_is_named) {
    struct bytes bytes = bytes_of("Rar!\x1a\7");
    assert_contains(test_failure(try_upload, &bytes).detail, "RAR");
}
END_TEST

START_TEST(a_hard_link_has_the_bytes_of_the_entry_that_it_names) {
    const struct bundle *files =
        upload(PACK(_i, {"./a.txt", "first"}, {"./b.txt", "second"},
                    {"./c.txt", "./a.txt", AE_IFREG}, {"./d.txt", "gone.txt", AE_IFREG},
                    {"./e.txt", "c.txt", AE_IFREG}))
            .files;
    ck_assert_uint_eq(bundle_count(files), 4);
    ck_assert_str_eq(bundle_file(files, 2)->path, "c.txt");
    ck_assert(test_same_bytes(bundle_file(files, 2)->bytes, bytes_of("first")));
    ck_assert(test_same_bytes(bundle_file(files, 3)->bytes, bytes_of("first")));
}
END_TEST

START_TEST(a_bare_name_finds_its_file_in_any_folder) {
    struct bundle *files = upload(PACK(ZIP, {"maps/a.tmx", "<map/>"}, {"art/b.txt", "x"})).files;
    ck_assert_str_eq(bundle_open(files, "a.tmx", (struct place){0})->path, "maps/a.tmx");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("archive");
    tcase_add_loop_test(tests, random_files_come_back, 0, COUNT(wrappings));
    tcase_add_loop_test(tests, litter_and_links_are_passed_over, ZIP, TAR + 1);
    tcase_add_test(tests, scene_json_wins_over_other_scenes);
    tcase_add_test(tests, a_name_from_windows_is_code_page_437);
    tcase_add_test(tests, a_cut_or_a_changed_zip_is_refused);
    tcase_add_test(tests, limits_hold_over_all_archives);
    tcase_add_test(tests, another_kind_is_named);
    tcase_add_loop_test(tests, a_hard_link_has_the_bytes_of_the_entry_that_it_names, TAR,
                        COUNT(wrappings));
    tcase_add_test(tests, a_bare_name_finds_its_file_in_any_folder);
    Suite *suite = suite_create("archive");
    suite_add_tcase(suite, tests);
    return suite;
}
