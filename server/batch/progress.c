#include "server/batch/progress.h"

#include "render/base/geometry.h"
#include "render/base/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    LONGEST_BAR = 40
};

static void draw(const struct progress *progress) {
    if (!progress->has_bar)
        return;
    char words[80], bar[LONGEST_BAR];
    int size = snprintf(words, sizeof words, "%zu/%zu", progress->done, progress->total);
    if (progress->done)
        size += snprintf(words + size, sizeof words - (size_t)size, ", %.0f s left",
                         (seconds_now() - progress->start) / (double)progress->done *
                             (double)(progress->total - progress->done));
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int room = window.ws_col ? window.ws_col - size - (int)sizeof "[] " : LONGEST_BAR;
    int length = room < 0 ? 0 : min_int(room, LONGEST_BAR);
    int full = (int)((size_t)length * progress->done / progress->total);
    memset(bar, '#', sizeof bar);
    const char *no_color = getenv("NO_COLOR");
    bool plain = no_color && *no_color;
    fprintf(stderr, "\r[%s%.*s%s%*s] %s\033[K", plain ? "" : "\033[36m", full, bar,
            plain ? "" : "\033[0m", length - full, "", words);
}

struct progress progress_start(size_t total, bool quiet) {
    const char *terminal = getenv("TERM");
    struct progress progress = {.total = total,
                                .quiet = quiet,
                                .has_bar = total && !quiet && isatty(STDERR_FILENO) &&
                                           !(terminal && strcmp(terminal, "dumb") == 0),
                                .start = seconds_now()};
    draw(&progress);
    return progress;
}

void progress_end(const struct progress *progress) {
    if (progress->has_bar)
        fputs("\r\033[K", stderr);
}

void progress_step(struct progress *progress, const char *name, const char *error,
                   const struct names *remarks) {
    progress->done++;
    progress_end(progress);
    if (error)
        log_line("[%zu/%zu] %s failed: %s", progress->done, progress->total, name, error);
    else if (!progress->has_bar && !progress->quiet)
        log_line("[%zu/%zu] %s", progress->done, progress->total, name);
    vector_each (remark, remarks)
        if (!error && !progress->quiet)
            log_line("%s: %s", name, *remark);
    draw(progress);
}
