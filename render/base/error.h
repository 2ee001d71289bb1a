/* What went wrong, in words for the user and with a stable code for their programs. */
#pragma once

/* Whose fault it is. The front ends turn this into an HTTP status or an exit status. */
enum blame {
    BLAME_SYNTAX, /* the input cannot be parsed */
    BLAME_INPUT,  /* it parses, but asks for something wrong */
    BLAME_SIZE,   /* it is past a limit */
    BLAME_TARN,   /* tarn or its machine */
};

#define ERROR_CODES(X)                                                                             \
    X(ERROR_BAD_REQUEST, "bad_request", BLAME_SYNTAX, "The request is malformed")                  \
    X(ERROR_BAD_JSON, "bad_json", BLAME_SYNTAX, "The JSON is malformed")                           \
    X(ERROR_BAD_UPLOAD, "bad_upload", BLAME_SYNTAX, "The upload is malformed")                     \
    X(ERROR_BAD_ENCODING, "bad_encoding", BLAME_SYNTAX, "The content encoding is not read")        \
    X(ERROR_REPEATED_KEY, "repeated_key", BLAME_SYNTAX, "A key is repeated")                       \
    X(ERROR_UNKNOWN_KEY, "unknown_key", BLAME_INPUT, "A key is unknown")                           \
    X(ERROR_MISSING_KEY, "missing_key", BLAME_INPUT, "A key is missing")                           \
    X(ERROR_WRONG_TYPE, "wrong_type", BLAME_INPUT, "A value has the wrong type")                   \
    X(ERROR_OUT_OF_RANGE, "out_of_range", BLAME_INPUT, "A value is out of range")                  \
    X(ERROR_BAD_VALUE, "bad_value", BLAME_INPUT, "A value is not allowed")                         \
    X(ERROR_MISSING_FILE, "missing_file", BLAME_INPUT, "A file is missing")                        \
    X(ERROR_LFS_POINTER, "lfs_pointer", BLAME_INPUT, "A file is a Git LFS pointer")                \
    X(ERROR_BAD_IMAGE, "bad_image", BLAME_INPUT, "An image cannot be read")                        \
    X(ERROR_BAD_MAP, "bad_map", BLAME_INPUT, "A map cannot be read")                               \
    X(ERROR_BAD_EFFECT, "bad_effect", BLAME_INPUT, "An effect or style cannot be loaded")          \
    X(ERROR_NO_WATER, "no_water", BLAME_INPUT, "The selection holds no water")                     \
    X(ERROR_TOO_LARGE, "too_large", BLAME_SIZE, "The input is past a limit")                       \
    X(ERROR_BAD_USAGE, "bad_usage", BLAME_SYNTAX, "The command line is wrong")                     \
    X(ERROR_UNAUTHORIZED, "unauthorized", BLAME_INPUT, "The token is missing or wrong")            \
    X(ERROR_FORBIDDEN, "forbidden", BLAME_INPUT, "The host or the origin is foreign")              \
    X(ERROR_NO_ROUTE, "no_route", BLAME_INPUT, "There is no such route")                           \
    X(ERROR_WRONG_METHOD, "wrong_method", BLAME_INPUT, "The route takes another method")           \
    X(ERROR_QUEUE_FULL, "queue_full", BLAME_TARN, "The queue is full")                             \
    X(ERROR_NOT_READY, "not_ready", BLAME_TARN, "The service is not ready")                        \
    X(ERROR_TIMEOUT, "timeout", BLAME_TARN, "The request ran out of time")                         \
    X(ERROR_WORKER_DIED, "worker_died", BLAME_TARN, "The worker died")                             \
    X(ERROR_NO_DEVICE, "no_device", BLAME_TARN, "There is no such renderer")                       \
    X(ERROR_INTERNAL, "internal", BLAME_TARN, "tarn failed")

enum error_code {
#define X(constant, name, blame, title) constant,
    ERROR_CODES(X)
#undef X
    ERROR_CODE_COUNT
};

/* Where in the user's input something stands. Any part may be NULL or 0. */
struct place {
    const char *file;
    int line;
    const char *pointer; /* a JSON pointer into the scene */
};

/* Holds no pointers, so it outlives its scope and can cross to another process. Texts are UTF-8. */
struct error {
    enum error_code code;
    char detail[1024]; /* the cause and the fix */
    char pointer[256];
    char file[512];
    int line;
    char missing[1024]; /* the path of a file that was wanted and is absent */
};

const char *error_name(enum error_code code);
const char *error_title(enum error_code code);
enum blame error_blame(enum error_code code);

void error_set(struct error *error, enum error_code code, struct place place, const char *detail);
void error_set_file(struct error *error, const char *file);
/* Leaves it empty if the path cannot be given exactly, since programs act on it. */
void error_set_missing(struct error *error, const char *path);
