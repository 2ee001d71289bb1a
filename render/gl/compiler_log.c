#include "render/gl/compiler_log.h"

#include <stdlib.h>
#include <string.h>

static const char mark[] = "\n#line 1 ";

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

static const char *first_error(struct scope *scope, const char *log) {
    for (char *rest = scope_format(scope, "%s", log), *entry; (entry = strsep(&rest, "\n"));)
        if (strcasestr(entry, "error:") || strstr(entry, ": error "))
            return entry;
    return log;
}

struct complaint complaint_read(struct scope *scope, const char *source, const char *log) {
    struct complaint complaint = {.line = 1};
    long line = line_named(first_error(scope, log), &complaint.words);
    for (const char *at = source; --line > 0 && (at = strchr(at, '\n')); at++) {
        complaint.line++;
        if (strncmp(at, mark, strlen(mark)) == 0) {
            complaint.file = strtoul(at + strlen(mark), NULL, 10);
            complaint.line = 0;
        }
    }
    return complaint;
}
