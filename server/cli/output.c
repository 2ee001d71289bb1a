#include "server/cli/output.h"

#include "api/files/disk.h"
#include "server/cli/input.h"
#include "server/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static const char *folder_of(struct scope *scope, const char *path) {
    return dirname(scope_format(scope, "%s", path));
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static const char *follow_links(struct scope *scope, const char *path) {
    char target[PATH_MAX];
    for (ssize_t size; (size = readlink(path, target, sizeof target)) > 0;)
        path = target[0] == '/'
                   ? scope_format(scope, "%.*s", (int)size, target)
                   : scope_format(scope, "%s/%.*s", folder_of(scope, path), (int)size, target);
    return path;
}

static noreturn void refuse(struct scope *scope, const struct output *output, const char *reason) {
    fail(scope, ERROR_BAD_USAGE, "Cannot write \"%s\": %s. Choose another output.", output->name,
         reason);
}

static void prepare_file(struct scope *scope, struct output *output) {
    output->path = follow_links(scope, output->name);
    if (access(folder_of(scope, output->path), W_OK | X_OK) != 0 ||
        (output->exists && access(output->path, W_OK) != 0))
        refuse(scope, output, strerror(errno));
}

struct output output_prepare(struct scope *scope, const char *name) {
    struct output output = {.name = name, .path = name};
    bool is_dash = strcmp(name, "-") == 0;
    output.exists =
        (is_dash ? fstat(STDOUT_FILENO, &output.status) : stat(name, &output.status)) == 0;
    if (!output.exists && errno != ENOENT)
        refuse(scope, &output, strerror(errno));
    if (S_ISDIR(output.status.st_mode))
        refuse(scope, &output, "it is a folder");

    struct stat standard;
    if (fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&standard, &output.status))
        output.kind = OUTPUT_STANDARD;
    else if (output.exists && !S_ISREG(output.status.st_mode))
        output.kind = OUTPUT_SPECIAL;
    else
        prepare_file(scope, &output);
    if (output.kind == OUTPUT_STANDARD && isatty(STDOUT_FILENO))
        refuse(scope, &output, "it is a terminal");
    return output;
}

void output_spare(struct scope *scope, const struct output *output, const char *input) {
    struct stat status;
    int failed = names_standard_input(input) ? fstat(STDIN_FILENO, &status) : stat(input, &status);
    if (!failed && S_ISREG(output->status.st_mode) && is_same_file(&status, &output->status))
        refuse(scope, output, scope_format(scope, "it is the input \"%s\"", input));
}

void output_make_folder(struct scope *scope, const char *path) {
    char *part = scope_format(scope, "%s/", path);
    for (char *slash = part; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(part, ACCESSPERMS) != 0 && !disk_is_folder(part))
            refuse(scope, &(struct output){.name = path},
                   strerror(errno == EEXIST ? ENOTDIR : errno));
        *slash = '/';
    }
}

static mode_t permissions_for(const struct output *output) {
    if (output->exists)
        return output->status.st_mode & ACCESSPERMS;
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* The draft's name, for the signal handler that removes it. */
static char draft[PATH_MAX];

static void remove_draft_and_die(int number) {
    unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_draft_on_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (signal(numbers[i], remove_draft_and_die) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* Returns 0, or -1 with errno set. */
static int replace_file(const struct output *output, const char *folder, const struct bytes *pieces,
                        size_t count) {
    snprintf(draft, sizeof draft, "%s/.tarn-XXXXXX", folder);
    remove_draft_on_signals();
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return -1;
    (void)fchmod(file, permissions_for(output)); /* some file systems have no permissions */
    int written = descriptor_write(file, pieces, count);
    if (close(file) == 0 && written == 0 && rename(draft, output->path) == 0)
        return 0;
    int reason = errno;
    unlink(draft);
    errno = reason;
    return -1;
}

void output_write(struct scope *scope, const struct output *output, const struct bytes *pieces,
                  size_t count) {
    const char *action = scope_format(scope, "write \"%s\"", output->name);
    if (output->kind == OUTPUT_FILE) {
        system_check(scope, replace_file(output, folder_of(scope, output->path), pieces, count),
                     action);
        return;
    }
    int stream = output->kind == OUTPUT_STANDARD
                     ? STDOUT_FILENO
                     : descriptor_own(scope, open(output->path, O_WRONLY | O_CLOEXEC), action);
    system_check(scope, descriptor_write(stream, pieces, count), action);
}
