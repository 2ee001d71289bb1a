#include "api/files/multipart.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"

#include <stdlib.h>
#include <strings.h>

enum {
    LONGEST_HEADERS = 16384
};

bool is_multipart(const char *content_type) {
    static const char type[] = "multipart/form-data";
    return content_type && strncasecmp(content_type, type, strlen(type)) == 0;
}

/* Copies a token or a quoted string, and returns what follows it. */
static const char *read_value(const char *at, char *value) {
    if (*at != '"') {
        size_t length = strcspn(at, "; \t");
        *(char *)mempcpy(value, at, length) = 0;
        return at + length;
    }
    for (at++; *at && *at != '"'; at++) {
        /* Any other backslash is a Windows path's, which clients send as it is. */
        if (at[0] == '\\' && at[1] == '"')
            at++;
        *value++ = *at;
    }
    *value = 0;
    return at;
}

/* The parameter `key` of a header such as `form-data; name="a"`. NULL if missing or empty. */
static const char *parameter_of(struct scope *scope, const char *header, const char *key) {
    char *value = NEW(scope, char, strlen(header) + 1);
    for (const char *at = strchr(header, ';'); at; at = strchr(at, ';')) {
        const char *name = at + 1 + strspn(at + 1, " \t");
        size_t length = strcspn(name, "=; \t");
        at = name + length + strspn(name + length, " \t");
        if (*at != '=')
            continue;
        at = read_value(at + 1 + strspn(at + 1, " \t"), value);
        if (length == strlen(key) && strncasecmp(name, key, length) == 0)
            return *value ? value : NULL;
    }
    return NULL;
}

static const uint8_t *find(struct bytes bytes, const char *text) {
    return bytes.size ? memmem(bytes.data, bytes.size, text, strlen(text)) : NULL;
}

/* Browsers and curl escape three characters in a name, and leave any other % as it is. */
static const char *unescaped(struct scope *scope, const char *name) {
    if (!name)
        return NULL;
    char *plain = NEW(scope, char, strlen(name) + 1), *end = plain;
    while (*name) {
        bool is_escape =
            !strncmp(name, "%22", 3) || !strncmp(name, "%0D", 3) || !strncmp(name, "%0A", 3);
        *end++ = is_escape ? (char)strtol((char[]){name[1], name[2], 0}, NULL, 16) : *name;
        name += is_escape ? 3 : 1;
    }
    return plain;
}

/* .NET writes a name that is not ASCII as in RFC 8187, beside a `filename` in MIME's encoding. */
static const char *filename_of(struct scope *scope, const char *header) {
    static const char start[] = "UTF-8''";
    const char *extended = parameter_of(scope, header, "filename*");
    if (extended && strncasecmp(extended, start, strlen(start)) == 0 && extended[strlen(start)])
        return (const char *)percent_read(scope, bytes_of(extended + strlen(start))).data;
    return unescaped(scope, parameter_of(scope, header, "filename"));
}

/* `bytes` run from the line break after one boundary to the one before the next. */
static struct part read_part(struct scope *scope, struct bytes bytes) {
    static const char disposition[] = "\r\nContent-Disposition:";
    const uint8_t *blank = find(bytes, "\r\n\r\n");
    /* A part without content may end with its last header's line break. */
    size_t length = blank ? (size_t)(blank - bytes.data) : bytes.size;
    bool ended = blank || (length >= 2 && bytes_start_with(bytes_after(bytes, length - 2), "\r\n"));
    char *header = NULL;
    if (ended && length <= LONGEST_HEADERS)
        header = strcasestr(scope_format(scope, "%.*s", (int)length, bytes.data), disposition);
    if (!header)
        fail(scope, ERROR_BAD_UPLOAD,
             "A part of the upload has malformed headers. Start each part with a "
             "Content-Disposition header and an empty line, as curl -F does.");
    header += strlen(disposition);
    header[strcspn(header, "\r")] = 0;
    return (struct part){unescaped(scope, parameter_of(scope, header, "name")),
                         filename_of(scope, header),
                         bytes_after(bytes, blank ? length + 4 : length)};
}

/* Whether what follows a boundary's text makes it one, rather than the start of a longer line. */
static bool ends_delimiter(struct bytes rest) {
    if (bytes_start_with(rest, "--"))
        return true;
    while (rest.size && (*rest.data == ' ' || *rest.data == '\t'))
        rest = bytes_after(rest, 1);
    return bytes_start_with(rest, "\r\n");
}

/* Moves `rest` past the next delimiter, and returns where that began; NULL if there is none. */
static const uint8_t *pass_delimiter(struct bytes *rest, const char *delimiter) {
    for (const uint8_t *at; (at = find(*rest, delimiter));) {
        *rest = bytes_after(*rest, (size_t)(at - rest->data) + strlen(delimiter));
        if (ends_delimiter(*rest))
            return at;
    }
    return NULL;
}

struct parts multipart_read(struct scope *scope, const char *content_type, struct bytes body) {
    const char *boundary = parameter_of(scope, content_type, "boundary");
    if (!boundary)
        fail(scope, ERROR_BAD_UPLOAD,
             "The Content-Type names no boundary. Do not set that header yourself: let the client "
             "write it, as curl -F does.");
    const char *delimiter = scope_format(scope, "\r\n--%s", boundary);
    /* The first boundary needs no line break before it. */
    if (!pass_delimiter(&body, delimiter + 2))
        fail(scope, ERROR_BAD_UPLOAD,
             "The upload is cut off, or does not use the boundary \"%s\" that its Content-Type "
             "names. Send it again, with lines that end in CR LF.",
             boundary);
    struct parts parts = {0};
    while (!bytes_start_with(body, "--")) {
        limit_check(scope, LIMIT_FILES, (double)parts.count + 1, (struct place){0});
        const uint8_t *start = body.data, *end = pass_delimiter(&body, delimiter);
        if (!end)
            fail(scope, ERROR_BAD_UPLOAD,
                 "The upload is cut off in part %zu: its closing boundary is missing. Send it "
                 "again.",
                 parts.count + 1);
        vector_push(scope, &parts, read_part(scope, (struct bytes){start, (size_t)(end - start)}));
    }
    return parts;
}
