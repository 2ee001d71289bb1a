#include "api/output/formats.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

struct zip {
    struct scope *scope;
    struct pieces pieces;
    const void *borrowed; /* the content being written, which needs no copy */
};

static la_ssize_t collect(struct archive *archive, void *context, const void *data, size_t size) {
    (void)archive;
    struct zip *zip = context;
    vector_push(zip->scope, &zip->pieces,
                {data == zip->borrowed ? data : scope_copy(zip->scope, data, size), size});
    return (la_ssize_t)size;
}

static bool write_entry(struct zip *zip, struct archive *archive, const struct zip_entry *entry) {
    struct archive_entry *header = archive_entry_new();
    archive_entry_set_pathname(header, entry->name);
    archive_entry_set_mode(header, AE_IFREG | 0644);
    archive_entry_set_size(header, (la_int64_t)pieces_size(entry->content));
    bool done = archive_write_header(archive, header) == ARCHIVE_OK;
    archive_entry_free(header);
    vector_each (piece, &entry->content) {
        zip->borrowed = piece->data;
        done = done && archive_write_data(archive, piece->data, piece->size) >= 0;
    }
    return done;
}

struct pieces zip_write(struct scope *scope, const struct zip_entry *entries, size_t count) {
    /* libarchive marks names as UTF-8 only if that is the thread's character set. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), former = uselocale(utf8);
    struct zip zip = {.scope = scope};
    struct archive *archive = archive_write_new();
    bool done = archive_write_set_format_zip(archive) == ARCHIVE_OK &&
                archive_write_zip_set_compression_store(archive) == ARCHIVE_OK &&
                archive_write_set_bytes_per_block(archive, 0) == ARCHIVE_OK &&
                archive_write_open(archive, &zip, NULL, collect, NULL) == ARCHIVE_OK;
    for (size_t i = 0; done && i < count; i++)
        done = write_entry(&zip, archive, &entries[i]);
    done = archive_write_free(archive) == ARCHIVE_OK && done;
    uselocale(former);
    if (utf8)
        freelocale(utf8);
    if (!done)
        fail(scope, ERROR_INTERNAL, "The zip could not be written.");
    return zip.pieces;
}
