/*
 * A scope owns everything that one piece of work allocates, and is the way out when that work
 * fails: `fail` jumps back to `scope_try`, and `scope_destroy` frees it all in one call. So code
 * that takes a scope neither returns errors nor frees; it hands a library's objects to
 * `scope_defer` as soon as it has them.
 *
 * Any thread may allocate. Only the thread inside `scope_try` may fail, and never from within a
 * callback of a library that is not written to be jumped over.
 */
#pragma once

#include "render/base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))

struct scope;

struct bytes {
    const uint8_t *data;
    size_t size;
};

NEVER_NULL struct scope *scope_create(void);
/* A scope for scratch memory. It fails into its parent, and ends with it at the latest. */
NEVER_NULL struct scope *scope_create_child(struct scope *parent);
/* Makes it a child of another, or with NULL of none. */
void scope_move(struct scope *scope, struct scope *parent);
/* Counts bytes that it holds and did not allocate, such as a mapping or a library's object. */
void scope_charge(struct scope *scope, size_t bytes);
/* The bytes that it and its children have allocated or been charged. */
size_t scope_size(const struct scope *scope);
/* Runs the deferred calls, last first, and frees all memory. Accepts NULL. */
void scope_destroy(struct scope *scope);

/* Runs `work`. Returns false, with `error` filled in, if it failed. Calls may nest. */
bool scope_try(struct scope *scope, void (*work)(struct scope *, void *), void *context,
               struct error *error);

#define fail(scope, code, ...) fail_at(scope, code, (struct place){0}, __VA_ARGS__)
PRINTF_LIKE(4)
noreturn void fail_at(struct scope *scope, enum error_code code, struct place place,
                      const char *format, ...);
noreturn void fail_with(struct scope *scope, const struct error *error);

/* Zeroed memory. Check sizes against limits first: running out of memory ends the process. */
NEVER_NULL void *scope_alloc(struct scope *scope, size_t count, size_t size);
/* The same, not zeroed. */
NEVER_NULL void *scope_reserve(struct scope *scope, size_t count, size_t size);
NEVER_NULL void *scope_copy(struct scope *scope, const void *data, size_t size);
PRINTF_LIKE(2) NEVER_NULL char *scope_format(struct scope *scope, const char *format, ...);
/* Returns the pages of a large allocation to the system. It stays usable, but loses its data. */
void scope_forget(void *memory, size_t size);
/* The same for its long stretches of zeros alone, so its content does not change. */
void scope_forget_zeros(void *memory, size_t size);
void scope_defer(struct scope *scope, void (*release)(void *), void *object);

#define NEW(scope, type, count) ((type *)scope_alloc(scope, count, sizeof(type)))

/* A growing array in a scope; all zeros is empty. Growing moves the items. */
#define VECTOR_TYPE(name, type)                                                                    \
    struct name {                                                                                  \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
#define VECTOR(type) VECTOR_TYPE(, type)

/* Gives an empty vector room for so many items. */
#define vector_reserve(scope, vector, room)                                                        \
    ((vector)->items = scope_reserve(scope, (vector)->capacity = (room), sizeof *(vector)->items))

/* Appends a value, or an initialiser in braces. */
#define vector_push(scope, vector, ...)                                                            \
    do {                                                                                           \
        __typeof__(*(vector)->items) pushed_ = __VA_ARGS__;                                        \
        if ((vector)->count == (vector)->capacity)                                                 \
            (vector)->items = scope_grow(scope, (vector)->items, &(vector)->capacity,              \
                                         sizeof(__typeof__(pushed_)));                             \
        (vector)->items[(vector)->count++] = pushed_;                                              \
    } while (0)

/* Loops with `item` pointing at each item in turn. */
#define vector_each(item, vector)                                                                  \
    for (__typeof__(&*(vector)->items) item = (vector)->items;                                     \
         item && item < (vector)->items + (vector)->count; item++)

/* Doubles `capacity`. `items` is NULL or memory of that scope. */
NEVER_NULL void *scope_grow(struct scope *scope, void *items, size_t *capacity, size_t size);
