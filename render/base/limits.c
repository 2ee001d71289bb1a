#include "render/base/limits.h"

#include "render/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    int64_t value, default_value;
    const char *unit;
} limits[] = {
#define X(constant, name, value, unit) {name, value, value, unit},
    LIMITS(X)
#undef X
};

/* tarn's own declarations are read under the limits too. */
static const int64_t lowest[LIMIT_COUNT] = {
    [LIMIT_TEXT] = 64 << 10, [LIMIT_TREE] = 1 << 20, [LIMIT_DEPTH] = 16};

/* Past these, coordinates and counts would not fit an int, or recursion the stack. */
static const int64_t highest[LIMIT_COUNT] = {
    [LIMIT_TEXT] = 1 << 30,     [LIMIT_DEPTH] = 256,       [LIMIT_SIDE] = 65535,
    [LIMIT_PIXELS] = 256 << 20, [LIMIT_TILES] = 256 << 20, [LIMIT_SPRITES] = 16 << 20,
    [LIMIT_FRAMES] = 1000000,   [LIMIT_FILES] = 16 << 20,
};

static int relaxed_scopes;
static double work_budget;
static _Atomic bool was_over_budget;

void limit_set_work_budget(double most) {
    work_budget = most;
    was_over_budget = false;
}

bool limit_was_over_budget(void) {
    return was_over_budget;
}

int64_t limit_value(enum limit limit) {
    bool raised = relaxed_scopes && limits[limit].value < limits[limit].default_value;
    return raised ? limits[limit].default_value : limits[limit].value;
}

static enum limit find_limit(struct scope *scope, const char *name) {
    struct names names = {0};
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (strcmp(limits[limit].name, name) == 0)
            return limit;
        vector_push(scope, &names, limits[limit].name);
    }
    fail(scope, ERROR_BAD_USAGE, "There is no limit \"%s\".%s The limits: %s.", name,
         names_suggest(scope, &names, name), names_join(scope, &names));
}

/* Digits, and then perhaps K, M or G. 0 for anything else. */
static double read_amount(const char *text) {
    static const char *const suffixes[] = {"", "K", "M", "G"};
    size_t digits = strspn(text, "0123456789");
    for (int i = 0; digits && i < (int)COUNT(suffixes); i++)
        if (strcmp(text + digits, suffixes[i]) == 0)
            return ldexp(strtod(text, NULL), 10 * i);
    return 0;
}

static void set_one(struct scope *scope, char *setting) {
    const char *name = strsep(&setting, "=");
    enum limit limit = find_limit(scope, name);
    double amount = setting ? read_amount(setting) : 0;
    long long low = lowest[limit] ? lowest[limit] : 1,
              high = highest[limit] ? highest[limit] : 1LL << 50;
    if (amount < (double)low || amount > (double)high)
        fail(scope, ERROR_BAD_USAGE,
             "The limit \"%s\" takes a whole number from %lld to %lld, which may end in K, M or G. "
             "Write it like %s=%lld.",
             name, low, high, name, (long long)limits[limit].value);
    limits[limit].value = (int64_t)amount;
}

void limits_set(struct scope *scope, const char *settings) {
    char *rest = scope_format(scope, "%s", settings);
    while (rest) {
        char *setting = strsep(&rest, ", ");
        if (*setting)
            set_one(scope, setting);
    }
}

const char *limits_describe(struct scope *scope) {
    struct text text = {.scope = scope};
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        text_add(&text, "%s%s=%lld", i ? "," : "", limits[i].name, (long long)limit_value(i));
    return text_string(&text);
}

static void end_relaxing(void *count) {
    --*(int *)count;
}

struct scope *limits_relax(struct scope *scope) {
    struct scope *relaxed = scope_create_child(scope);
    relaxed_scopes++;
    scope_defer(relaxed, end_relaxing, &relaxed_scopes);
    return relaxed;
}

void limit_check(struct scope *scope, enum limit limit, double amount, struct place place) {
    if (!(amount <= (double)limit_value(limit)))
        fail_at(scope, ERROR_TOO_LARGE, place,
                "This needs %.0f %s, and the limit \"%s\" is %lld. Ask for less, or start tarn "
                "with a higher --limit %s=N.",
                amount, limits[limit].unit, limits[limit].name, (long long)limit_value(limit),
                limits[limit].name);
    if (limit == LIMIT_WORK && work_budget > 0 && amount > work_budget) {
        was_over_budget = true;
        fail(scope, ERROR_TOO_LARGE, "This is more work than was set aside for it.");
    }
}

void limit_check_size(struct scope *scope, double width, double height, struct place place) {
    limit_check(scope, LIMIT_SIDE, width, place);
    limit_check(scope, LIMIT_SIDE, height, place);
    limit_check(scope, LIMIT_PIXELS, width * height, place);
}
