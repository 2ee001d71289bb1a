#include "render/gl/compiler_log.h"

#include "render/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char mark[] = "\n#line ";

const char *without_line_marks(struct scope *scope, const char *source) {
    char *plain = scope_format(scope, "%s", source);
    for (char *at = plain; (at = strstr(at, mark));)
        at[1] = at[2] = '/';
    return plain;
}

/* Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C1503: ...", others "ERROR: 0:12: ...".
 */
static long line_named(const char *entry, const char **words) {
    const char *at = strncmp(entry, "ERROR: ", 7) == 0 ? entry + 7 : entry;
    *words = entry;
    if (at[0] != '0' || (at[1] != ':' && at[1] != '('))
        return 0;
    const char *colon = strstr(at, ": ");
    *words = colon ? colon + 2 : entry;
    return strtol(at + 2, NULL, 10);
}

/* An error may go on for more entries, such as a list of the functions that a call could mean. */
static long read_first_error(struct text *words, const char *log) {
    long first = -1;
    for (char *rest = scope_format(words->scope, "%s", log), *entry;
         (entry = strsep(&rest, "\n"));) {
        const char *said = NULL;
        long line = line_named(entry, &said);
        if (first < 0 && (strcasestr(entry, "error:") || strstr(entry, ": error ")))
            first = line;
        if (first >= 0 && line && line != first)
            break;
        if (words->size && strncmp(said, "error: ", 7) == 0)
            said += 7;
        const char *gap = !words->size ? "" : words->data[words->size - 1] == ':' ? " " : "; ";
        if (first >= 0 && *said)
            text_add(words, "%s%s", gap, said + strspn(said, " "));
    }
    return first;
}

struct complaint complaint_read(struct scope *scope, const char *source, const char *log) {
    struct text words = {.scope = scope};
    long line = read_first_error(&words, log);
    struct complaint complaint = {.line = 1, .words = words.size ? text_string(&words) : log};
    for (const char *at = source; --line > 0 && (at = strchr(at, '\n')); at++) {
        complaint.line++;
        if (strncmp(at, mark, strlen(mark)) == 0) {
            char *end = NULL;
            complaint.line = (int)strtol(at + strlen(mark), &end, 10) - 1;
            complaint.file = *end == ' ' ? strtoul(end, NULL, 10) : complaint.file;
        }
    }
    return complaint;
}
