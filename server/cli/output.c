#include "server/cli/output.h"

#include "api/files/disk.h"
#include "server/cli/job.h"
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

const char *file_identity(struct scope *scope, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return "";
    return scope_format(scope, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

const char *output_folder(struct scope *scope, const char *path) {
    return dirname(scope_format(scope, "%s", path));
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static const char *follow_links(struct scope *scope, const char *path) {
    char target[PATH_MAX];
    for (ssize_t size; (size = readlink(path, target, sizeof target)) > 0;)
        path = target[0] == '/'
                   ? scope_format(scope, "%.*s", (int)size, target)
                   : scope_format(scope, "%s/%.*s", output_folder(scope, path), (int)size, target);
    return path;
}

static noreturn void refuse(struct scope *scope, const struct destination *output,
                            const char *reason) {
    fail(scope, ERROR_BAD_USAGE, "Cannot write \"%s\": %s. Choose another output.", output->name,
         reason);
}

static void prepare_file(struct scope *scope, struct destination *output) {
    output->path = follow_links(scope, output->name);
    if (access(output_folder(scope, output->path), W_OK | X_OK) != 0 ||
        (output->exists && access(output->path, W_OK) != 0))
        refuse(scope, output, strerror(errno));
}

struct destination output_prepare(struct scope *scope, const char *name) {
    struct destination output = {.name = name, .path = name};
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

void output_refuse_input(struct scope *scope, const char *name, const char *input) {
    refuse(scope, &(struct destination){.name = name},
           scope_format(scope, "it is the input \"%s\"", input));
}

void output_spare(struct scope *scope, const struct destination *output, const char *input) {
    struct stat status;
    int failed = names_standard_input(input) ? fstat(STDIN_FILENO, &status) : stat(input, &status);
    if (!failed && S_ISREG(output->status.st_mode) && is_same_file(&status, &output->status))
        output_refuse_input(scope, output->name, input);
}

static void remove_if_empty(void *folder) {
    rmdir(folder);
}

void output_make_folder(struct scope *scope, const char *path) {
    char *part = scope_format(scope, "%s/", path);
    for (char *slash = part; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(part, ACCESSPERMS) == 0)
            scope_defer(scope, remove_if_empty, scope_format(scope, "%s", part));
        else if (!disk_is_folder(part))
            refuse(scope, &(struct destination){.name = path},
                   strerror(errno == EEXIST ? ENOTDIR : errno));
        *slash = '/';
    }
}

static mode_t permissions_for(const struct destination *output) {
    if (output->exists)
        return output->status.st_mode & ACCESSPERMS;
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static const int stop_signals[] = {SIGHUP, SIGINT, SIGTERM};
static volatile sig_atomic_t stop_signal;

static void note_signal(int number) {
    stop_signal = number;
}

static void restore_signals(void *earlier) {
    for (size_t i = 0; i < COUNT(stop_signals); i++)
        sigaction(stop_signals[i], (struct sigaction *)earlier + i, NULL);
    if (stop_signal)
        raise(stop_signal);
}

/* Until `scope` ends. Blocking them would not do, since another thread could take them. */
static void delay_signals(struct scope *scope) {
    struct sigaction *earlier = NEW(scope, struct sigaction, COUNT(stop_signals));
    for (size_t i = 0; i < COUNT(stop_signals); i++)
        if (sigaction(stop_signals[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            signal(stop_signals[i], note_signal);
    scope_defer(scope, restore_signals, earlier);
    signal(SIGXFSZ, SIG_IGN);
}

/* Content on its way to an output, through a temporary file. */
struct staged_file {
    struct destination output;
    struct pieces pieces;
    const char *action; /* for messages */
    const char *path;   /* to remove on failure, or NULL */
};

VECTOR_TYPE(staged_files, struct staged_file);

static void write_temporary(struct scope *scope, struct staged_file *staged) {
    const struct destination *output = &staged->output;

    char *path = scope_format(scope, "%s/.tarn-XXXXXX", output_folder(scope, output->path));
    int file = system_check(scope, mkostemp(path, O_CLOEXEC), staged->action);
    staged->path = path;
    (void)fchmod(file, permissions_for(output)); /* some file systems have no permissions */
    int written = descriptor_write(file, staged->pieces.items, staged->pieces.count);
    if (stop_signal)
        errno = EINTR;
    system_check(scope, close(file) == 0 && !stop_signal ? written : -1, staged->action);
}

static void write_stream(struct scope *scope, const struct staged_file *staged) {
    const struct destination *output = &staged->output;

    int stream =
        output->kind == OUTPUT_STANDARD
            ? STDOUT_FILENO
            : descriptor_own(scope, open(output->path, O_WRONLY | O_CLOEXEC), staged->action);
    system_check(scope, descriptor_write(stream, staged->pieces.items, staged->pieces.count),
                 staged->action);
}

static void rename_into_place(struct scope *scope, struct staged_file *staged) {
    const struct destination *output = &staged->output;

    system_check(scope, rename(staged->path, output->path), staged->action);
    staged->path = output->exists ? NULL : output->path;
}

/* New names come first: only they need room in a folder, and they can be taken back. */
static void replace_files(struct scope *scope, void *context) {
    const struct staged_files *pending = context;
    vector_each (staged, pending)
        write_temporary(scope, staged);
    vector_each (staged, pending)
        if (!staged->output.exists)
            rename_into_place(scope, staged);
    vector_each (staged, pending)
        if (staged->output.exists)
            rename_into_place(scope, staged);
}

void output_write_all(struct scope *scope, const struct output_files *files) {
    struct staged_files pending = {0};
    vector_each (file, files) {
        struct staged_file staged = {output_prepare(scope, file->path), file->pieces,
                                     scope_format(scope, "write \"%s\"", file->path)};
        if (staged.output.kind == OUTPUT_FILE)
            vector_push(scope, &pending, staged);
        else
            write_stream(scope, &staged);
    }
    struct scope *scratch = scope_create_child(scope);
    delay_signals(scratch);
    struct error error;
    bool done = scope_try(scratch, replace_files, &pending, &error);
    vector_each (staged, &pending)
        if (!done && staged->path)
            unlink(staged->path);
    scope_destroy(scratch);
    if (!done)
        fail_with(scope, &error);
}
