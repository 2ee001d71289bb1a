#include "render/base/scope.h"

#include "render/base/log.h"
#include "render/base/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 8,
    HUGE_PAGE = 2 << 20,
    WORTH_HUGE_PAGES = 4 << 20,
    WORTH_FORGETTING = 16 << 20
};

/* The header of each allocation: a link in the scope's circular list. */
struct block {
    alignas(max_align_t) struct block *older;
    struct block *newer;
};

struct deferred {
    void (*release)(void *);
    void *object;
    struct deferred *older;
};

struct attempt {
    jmp_buf exit;
    struct error *error;
};

struct scope {
    pthread_mutex_t lock;
    struct block blocks;
    size_t allocated; /* in those blocks */
    _Atomic size_t charged;
    struct deferred *deferred;
    struct attempt *attempt;
    struct scope *parent;
    struct deferred *release_call; /* the parent's, which destroys this scope */
};

static void *checked(void *memory) {
    if (!memory)
        memory_exhausted();
    return memory;
}

/* On overflow, a size that no allocator grants. */
static size_t block_size(size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2)
        return PTRDIFF_MAX;
    return total + sizeof(struct block);
}

static void *link_block(struct scope *scope, struct block *block) {
    pthread_mutex_lock(&scope->lock);
    *block = (struct block){.older = scope->blocks.older, .newer = &scope->blocks};
    block->older->newer = block->newer->older = block;
    scope->allocated += malloc_usable_size(block);
    pthread_mutex_unlock(&scope->lock);
    return block + 1;
}

static struct block *unlink_block(struct scope *scope, void *memory) {
    struct block *block = (struct block *)memory - 1;
    pthread_mutex_lock(&scope->lock);
    block->older->newer = block->newer;
    block->newer->older = block->older;
    scope->allocated -= malloc_usable_size(block);
    pthread_mutex_unlock(&scope->lock);
    return block;
}

struct scope *scope_create(void) {
    struct scope *scope = checked(calloc(1, sizeof *scope));
    pthread_mutex_init(&scope->lock, NULL);
    scope->blocks.older = scope->blocks.newer = &scope->blocks;
    return scope;
}

static void destroy_child(void *scope) {
    scope_destroy(scope);
}

static struct deferred *add_deferred(struct scope *scope, void (*release)(void *), void *object) {
    struct deferred *call = NEW(scope, struct deferred, 1);
    pthread_mutex_lock(&scope->lock);
    *call = (struct deferred){release, object, scope->deferred};
    scope->deferred = call;
    pthread_mutex_unlock(&scope->lock);
    return call;
}

void scope_move(struct scope *scope, struct scope *parent) {
    if (scope->release_call)
        scope->release_call->object = NULL;
    scope->parent = parent;
    scope->release_call = parent ? add_deferred(parent, destroy_child, scope) : NULL;
}

struct scope *scope_create_child(struct scope *parent) {
    struct scope *scope = scope_create();
    scope_move(scope, parent);
    return scope;
}

void scope_charge(struct scope *scope, size_t bytes) {
    scope->charged += bytes;
}

size_t scope_size(const struct scope *scope) {
    size_t size = scope->charged + scope->allocated;
    for (const struct deferred *call = scope->deferred; call; call = call->older)
        if (call->release == destroy_child && call->object)
            size += scope_size(call->object);
    return size;
}

void scope_destroy(struct scope *scope) {
    if (!scope)
        return;
    if (scope->release_call)
        scope->release_call->object = NULL;
    for (struct deferred *call = scope->deferred; call; call = call->older)
        call->release(call->object);
    for (struct block *block = scope->blocks.older, *older; block != &scope->blocks;
         block = older) {
        older = block->older;
        free(block);
    }
    pthread_mutex_destroy(&scope->lock);
    free(scope);
}

bool scope_try(struct scope *scope, void (*work)(struct scope *, void *), void *context,
               struct error *error) {
    struct attempt *outer = scope->attempt;
    struct attempt attempt = {.error = error};
    if (setjmp(attempt.exit)) {
        scope->attempt = outer;
        return false;
    }
    scope->attempt = &attempt;
    work(scope, context);
    scope->attempt = outer;
    return true;
}

void fail_with(struct scope *scope, const struct error *error) {
    while (scope && !scope->attempt)
        scope = scope->parent;
    if (!scope) {
        log_line("unhandled failure: %s", error->detail);
        abort();
    }
    *scope->attempt->error = *error;
    longjmp(scope->attempt->exit, 1);
}

void fail_at(struct scope *scope, enum error_code code, struct place place, const char *format,
             ...) {
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    char detail[sizeof error.detail];
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    error_set(&error, code, place, detail);
    fail_with(scope, &error);
}

static void advise(void *memory, size_t size, int advice) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)memory % page;
    madvise((char *)memory + skipped, (size - skipped) / page * page, advice);
}

/* In a virtual machine, faulting a picture in by small pages costs more than painting it. */
static void *with_huge_pages(void *memory, size_t size) {
    if (size >= WORTH_HUGE_PAGES)
        advise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void *scope_alloc(struct scope *scope, size_t count, size_t size) {
    return link_block(scope, checked(calloc(1, block_size(count, size))));
}

void *scope_reserve(struct scope *scope, size_t count, size_t size) {
    size = block_size(count, size);
    return link_block(scope, with_huge_pages(checked(malloc(size)), size));
}

void *scope_copy(struct scope *scope, const void *data, size_t size) {
    void *copy = scope_reserve(scope, 1, size);
    return size ? memcpy(copy, data, size) : copy;
}

void *scope_grow(struct scope *scope, void *items, size_t *capacity, size_t size) {
    *capacity = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    struct block *old = items ? unlink_block(scope, items) : NULL;
    size = block_size(*capacity, size);
    return link_block(scope, with_huge_pages(checked(realloc(old, size)), size));
}

char *scope_format(struct scope *scope, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char brief[256];
    size_t size = (size_t)vsnprintf(brief, sizeof brief, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof brief)
        return scope_copy(scope, brief, size);
    char *text = scope_reserve(scope, 1, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void scope_forget(void *memory, size_t size) {
    if (size >= WORTH_FORGETTING)
        advise(memory, size, MADV_DONTNEED);
}

void scope_forget_zeros(void *memory, size_t size) {
    if (size < WORTH_FORGETTING)
        return;
    char *end = (char *)memory + size;
    for (char *at = (char *)memory + -(uintptr_t)memory % HUGE_PAGE; at + HUGE_PAGE <= end;
         at += HUGE_PAGE)
        if (!*at && memcmp(at, at + 1, HUGE_PAGE - 1) == 0)
            advise(at, HUGE_PAGE, MADV_DONTNEED);
}

void scope_defer(struct scope *scope, void (*release)(void *), void *object) {
    add_deferred(scope, release, object);
}
