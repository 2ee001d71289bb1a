/* The most that tarn takes. Each is checked before the memory for it is allocated. */
#pragma once

#include "render/base/scope.h"

/* Constant, name, default, and what it counts. A test holds docs/limits.md to this. */
#define LIMITS(X)                                                                                  \
    X(LIMIT_BODY, "body", 256 << 20, "bytes in a request or a file")                               \
    X(LIMIT_UNPACKED, "unpacked", 512 << 20, "bytes out of archives")                              \
    X(LIMIT_FILES, "files", 20000, "files in an upload")                                           \
    X(LIMIT_TEXT, "text", 128 << 20, "bytes in one JSON or XML file")                              \
    X(LIMIT_TREE, "tree", 512 << 20, "bytes of memory for parsed JSON or XML")                     \
    X(LIMIT_DEPTH, "depth", 64, "levels of nesting")                                               \
    X(LIMIT_SIDE, "side", 32768, "pixels along one side of an image or a map")                     \
    X(LIMIT_PIXELS, "pixels", 128 << 20, "pixels in one image or frame")                           \
    X(LIMIT_ART, "art", 512 << 20, "pixels in all images or masks together")                       \
    X(LIMIT_TILES, "tiles", 16 << 20, "tiles in a map")                                            \
    X(LIMIT_SPRITES, "sprites", 100000, "sprites")                                                 \
    X(LIMIT_CELS, "cels", 4 << 20, "frames and tags in all sprites' animations")                   \
    X(LIMIT_FRAMES, "frames", 3600, "frames")                                                      \
    X(LIMIT_WORK, "work", 8LL << 30, "pixels in all frames together")                              \
    X(LIMIT_RESULT, "result", 4LL << 30, "bytes in a result")

enum limit {
#define X(constant, name, value, unit) constant,
    LIMITS(X)
#undef X
    LIMIT_COUNT
};

int64_t limit_value(enum limit limit);

/*
 * Changes limits for the whole process, so call it before any work starts. `settings` is like
 * "frames=100,body=1G". Fails with ERROR_BAD_USAGE.
 */
void limits_set(struct scope *scope, const char *settings);
/* Every limit as it stands, in the form that `limits_set` reads. */
const char *limits_describe(struct scope *scope);

/*
 * For reading tarn's own files and plugins, which are no part of a request: no limit is below its
 * default until the child scope that this returns is destroyed.
 */
struct scope *limits_relax(struct scope *scope);

/* Until the next call, a check of LIMIT_WORK also fails above `most`, unless that is 0. */
void limit_set_work_budget(double most);
/* Whether that has refused work which the limit allows. */
bool limit_was_over_budget(void);

/* Fails, naming the limit, if `amount` is past it. A double, so that products cannot overflow. */
void limit_check(struct scope *scope, enum limit limit, double amount, struct place place);
/* Checks both sides and the area of a picture. */
void limit_check_size(struct scope *scope, double width, double height, struct place place);
