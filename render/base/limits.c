#include "render/base/limits.h"

static const struct {
    const char *name;
    int64_t value;
    const char *unit;
} limits[] = {
#define X(constant, name, value, unit) {name, value, unit},
    LIMITS(X)
#undef X
};

int64_t limit_value(enum limit limit) {
    return limits[limit].value;
}

void limit_check(struct scope *scope, enum limit limit, double amount, struct place place) {
    if (!(amount <= (double)limits[limit].value))
        fail_at(scope, ERROR_TOO_LARGE, place,
                "This needs %.0f %s, and the limit \"%s\" is %lld. Ask for less.", amount,
                limits[limit].unit, limits[limit].name, (long long)limits[limit].value);
}

void limit_check_size(struct scope *scope, double width, double height, struct place place) {
    limit_check(scope, LIMIT_SIDE, width, place);
    limit_check(scope, LIMIT_SIDE, height, place);
    limit_check(scope, LIMIT_PIXELS, width * height, place);
}
