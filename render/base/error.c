#include "render/base/error.h"

#include <stdio.h>
#include <string.h>
#include <unistr.h>

static const struct {
    const char *name;
    enum blame blame;
    const char *title;
} codes[] = {
#define X(constant, name, blame, title) {name, blame, title},
    ERROR_CODES(X)
#undef X
};

const char *error_name(enum error_code code) {
    return codes[code].name;
}

const char *error_title(enum error_code code) {
    return codes[code].title;
}

enum blame error_blame(enum error_code code) {
    return codes[code].blame;
}

/* Messages quote users' bytes and may be cut short, yet must be fit for JSON and for a terminal. */
static void copy_as_text(char *to, size_t size, const char *from) {
    snprintf(to, size, "%s", from ? from : "");
    for (uint8_t *at = (uint8_t *)to; *at;) {
        ucs4_t character = 0;
        int length = u8_strmbtouc(&character, at);
        if (length < 0 || character < ' ' || (character >= 0x7f && character < 0xa0)) {
            *at = '?';
            length = 1;
        }
        at += length;
    }
}

void error_set(struct error *error, enum error_code code, struct place place, const char *detail) {
    *error = (struct error){.code = code, .line = place.line};
    copy_as_text(error->detail, sizeof error->detail, detail);
    copy_as_text(error->pointer, sizeof error->pointer, place.pointer);
    error_set_file(error, place.file);
}

void error_set_file(struct error *error, const char *file) {
    copy_as_text(error->file, sizeof error->file, file);
}

void error_set_missing(struct error *error, const char *path) {
    copy_as_text(error->missing, sizeof error->missing, path);
    if (strcmp(error->missing, path) != 0)
        *error->missing = '\0';
}
