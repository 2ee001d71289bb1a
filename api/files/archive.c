#include "api/files/archive.h"

#include "api/files/bytes.h"
#include "api/files/index.h"
#include "render/base/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>
#include <uniconv.h>
#include <unistr.h>

static const struct kind {
    size_t offset;
    struct bytes signature;
    const char *unread; /* its name, if it is not read */
} kinds[] = {
    {0, BYTES("PK\3\4")},
    {0, BYTES("PK\5\6")},
    {257, BYTES("ustar\0")},
    {257, BYTES("ustar  \0")},
    {0, BYTES("\x1f\x8b")},
    {4, BYTES("1AY&SY")}, /* bzip2 */
    {0, BYTES("\3757zXZ")},
    {0, BYTES("\x28\xb5\x2f\xfd")},
    {0, BYTES("\x50\x2a\x4d\x18")}, /* zstd after a skippable frame, as pzstd writes it */
    {0, BYTES("\x04\x22\x4d\x18"), "LZ4"},
    {0, BYTES("LZIP\1"), "lzip"},
    {0, BYTES("\x1f\x9d"), "Unix compress"},
    {0, BYTES("7z\xbc\xaf"), "7-Zip"},
    {0, BYTES("Rar!\x1a"), "RAR"},
};

enum {
    TAR_HEADER_BYTES = 512,
    READ_BYTES = 1 << 16 /* between checks of the limit */
};

/* Each of these answers with a warning if it would have to run a program. */
static int (*const filters[])(struct archive *) = {
    archive_read_support_filter_gzip,
    archive_read_support_filter_bzip2,
    archive_read_support_filter_xz,
    archive_read_support_filter_zstd,
};

struct unpacker {
    struct scope *scope;
    struct place place;
    struct archive *archive;
    locale_t utf8; /* libarchive gives names in the thread's character set */
};

static const struct kind *kind_of(struct bytes bytes) {
    for (const struct kind *kind = kinds; kind < kinds + COUNT(kinds); kind++)
        if (bytes_hold_at(bytes, kind->offset, kind->signature))
            return kind;
    return NULL;
}

/* A v7 tar has no signature, so libarchive checks its first header. Zeros would pass as empty. */
static bool is_tar(struct bytes bytes) {
    if (bytes.size < TAR_HEADER_BYTES || !bytes.data[0])
        return false;
    struct archive *archive = archive_read_new();
    bool opens = archive && archive_read_support_format_tar(archive) == ARCHIVE_OK &&
                 archive_read_open_memory(archive, bytes.data, bytes.size) == ARCHIVE_OK;
    archive_read_free(archive);
    return opens;
}

bool is_archive(struct bytes bytes) {
    return kind_of(bytes) || is_tar(bytes);
}

static void release(void *context) {
    struct unpacker *unpacker = context;
    archive_read_free(unpacker->archive);
    if (unpacker->utf8)
        freelocale(unpacker->utf8);
}

static noreturn void fail_damaged(const struct unpacker *unpacker) {
    const char *cause = archive_error_string(unpacker->archive);
    fail_at(unpacker->scope, ERROR_BAD_UPLOAD, unpacker->place,
            "The archive is cut off, damaged, or neither zip nor tar (%s). Pack or send it again.",
            cause ? scope_format(unpacker->scope, "%.*s", (int)strcspn(cause, "\n"), cause)
                  : "an entry cannot be read");
}

/* NULL after the last entry. `link` is what a hard link names, or NULL. */
static struct archive_entry *next_entry(const struct unpacker *unpacker, const char **name,
                                        const char **link) {
    struct archive_entry *entry = NULL;
    locale_t before = uselocale(unpacker->utf8);
    int status = archive_read_next_header(unpacker->archive, &entry);
    *name = status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(entry) : NULL;
    *link = *name ? archive_entry_hardlink(entry) : NULL;
    uselocale(before);
    if (status == ARCHIVE_EOF)
        return NULL;
    if (!*name)
        fail_damaged(unpacker);
    return entry;
}

/* Zip's own character set is code page 437, which Windows still writes. */
static const char *path_of(struct scope *scope, const char *name) {
    char *converted = NULL;
    if (u8_check((const uint8_t *)name, strlen(name))) {
        converted = (char *)u8_strconv_from_encoding(name, "CP437", iconveh_question_mark);
        scope_defer(scope, free, converted);
    }
    return path_resolve(scope, NULL, converted ? converted : name);
}

static bool is_litter(const char *path) {
    const char *name = path_name(path);
    return strstr(path, "__MACOSX/") || strncmp(name, "._", 2) == 0 ||
           strcmp(name, ".DS_Store") == 0;
}

static struct bytes read_content(const struct unpacker *unpacker, struct archive_entry *entry) {
    if (archive_entry_is_encrypted(entry))
        fail_at(unpacker->scope, ERROR_BAD_UPLOAD, unpacker->place,
                "The archive has a password. Pack it again without one.");
    size_t size = (size_t)archive_entry_size(entry);
    uint8_t *data = scope_reserve(unpacker->scope, size + 1, 1);
    /* Asking for a byte too many makes libarchive reach the checksum. */
    if (archive_read_data(unpacker->archive, data, size + 1) != (la_ssize_t)size)
        fail_damaged(unpacker);
    return (struct bytes){data, size};
}

/* It knows every compression, and as yet no format. */
static struct unpacker *unpacker_create(struct scope *scope, struct scope *scratch,
                                        const char *path) {
    struct unpacker *unpacker = NEW(scratch, struct unpacker, 1);
    *unpacker = (struct unpacker){scope,
                                  {.file = path},
                                  archive_read_new(),
                                  newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)};
    scope_defer(scratch, release, unpacker);
    for (size_t i = 0; i < COUNT(filters); i++)
        if (!unpacker->archive || filters[i](unpacker->archive) != ARCHIVE_OK)
            fail(scope, ERROR_INTERNAL, "libarchive must be built with zlib, bzip2, xz and zstd.");
    return unpacker;
}

static noreturn void fail_undecodable(struct scope *scope) {
    fail(scope, ERROR_BAD_UPLOAD,
         "The body is cut off, damaged, or not compressed as its Content-Encoding says. Send it "
         "again.");
}

struct bytes decompress_body(struct scope *scope, struct bytes body) {
    struct scope *scratch = scope_create_child(scope);
    struct archive *archive = unpacker_create(scope, scratch, NULL)->archive;
    struct archive_entry *entry = NULL;
    if (archive_read_support_format_raw(archive) ||
        archive_read_open_memory(archive, body.data, body.size) ||
        archive_read_next_header(archive, &entry))
        fail_undecodable(scope);
    uint8_t *data = NULL;
    size_t size = 0, capacity = 0;
    for (la_ssize_t count = 1; count; size += (size_t)count) {
        limit_check(scope, LIMIT_BODY, (double)size, (struct place){0});
        if (size == capacity)
            data = scope_grow(scope, data, &capacity, 1);
        size_t room = capacity - size;
        count = archive_read_data(archive, data + size, room < READ_BYTES ? room : READ_BYTES);
        if (count < 0)
            fail_undecodable(scope);
    }
    scope_destroy(scratch);
    return (struct bytes){data, size};
}

static struct unpacker *open_archive(struct scope *scope, struct scope *scratch,
                                     const struct file *file) {
    struct unpacker *unpacker = unpacker_create(scope, scratch, file->path);
    const struct kind *kind = kind_of(file->bytes);
    if (kind && kind->unread)
        fail_at(scope, ERROR_BAD_UPLOAD, unpacker->place,
                "This archive is %s, which tarn does not read. Pack the files as zip or tar.",
                kind->unread);
    if (archive_read_support_format_zip_seekable(unpacker->archive) ||
        archive_read_support_format_tar(unpacker->archive) ||
        archive_read_open_memory(unpacker->archive, file->bytes.data, file->bytes.size))
        fail_damaged(unpacker);
    return unpacker;
}

void unpack_archive(struct scope *scope, const struct file *file, struct unpacked *unpacked) {
    struct scope *scratch = scope_create_child(scope);
    const struct unpacker *unpacker = open_archive(scope, scratch, file);
    struct index *earlier = index_create(scratch);
    const char *name = NULL, *link = NULL;
    for (struct archive_entry *entry; (entry = next_entry(unpacker, &name, &link));) {
        uint64_t size = (uint64_t)archive_entry_size(entry);
        const struct bytes *shared =
            link && !size ? index_get(earlier, path_of(scope, link)) : NULL;
        /* A link costs no memory, but is read as often as a copy would be. */
        unpacked->size += (double)(shared ? shared->size : size) + (double)strlen(name);
        limit_check(scope, LIMIT_FILES, ++unpacked->entries, unpacker->place);
        limit_check(scope, LIMIT_UNPACKED, unpacked->size, unpacker->place);
        const char *path = path_of(scope, name);
        bool has_content = link ? shared || size : archive_entry_filetype(entry) == AE_IFREG;
        if (!has_content || is_litter(path))
            continue;
        struct bytes content = shared ? *shared : read_content(unpacker, entry);
        index_set(earlier, path, scope_copy(scratch, &content, sizeof content));
        vector_push(scope, &unpacked->files, {path, content});
    }
    scope_destroy(scratch);
}

void unpacked_drop_top_folder(struct unpacked *unpacked) {
    const char *first = unpacked->files.count ? unpacked->files.items[0].path : "";
    size_t length = strcspn(first, "/") + 1;
    if (!first[length - 1])
        return;
    vector_each (file, &unpacked->files)
        if (strncmp(file->path, first, length) != 0)
            return;
    vector_each (file, &unpacked->files)
        file->path += length;
}
