#include "server/cli/input.h"

#include "render/base/limits.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* What errors call it. It has no folder, so its paths start from the working one. */
static const char piped_name[] = "<stdin>";

bool names_standard_input(const char *name) {
    return strcmp(name, "-") == 0;
}

const struct file *input_take_piped(struct scope *scope, const char *name) {
    if (!names_standard_input(name))
        return NULL;
    uint8_t *data = NULL;
    size_t size = 0, capacity = 0;
    for (ssize_t count = 1; count; size += (size_t)count) {
        limit_check(scope, LIMIT_BODY, (double)size, (struct place){.file = piped_name});
        if (size == capacity)
            data = scope_grow(scope, data, &capacity, 1);
        count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, data + size, capacity - size));
        if (count < 0)
            fail(scope, ERROR_BAD_USAGE, "Cannot read standard input: %s.", strerror(errno));
    }
    if (!size)
        fail(scope, ERROR_BAD_USAGE,
             "Standard input is empty. Pipe a scene into it, or name a file instead of -.");
    return scope_copy(scope, &(struct file){piped_name, {data, size}}, sizeof(struct file));
}

struct request input_request(struct scope *scope, const char *name, const struct file *piped) {
    return piped ? request_from_file(scope, piped) : request_from_path(scope, name);
}
