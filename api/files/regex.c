#include "api/files/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

enum {
    MOST_STEPS = 100000 /* far more than a file's name needs */
};

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

static void regex_free(void *context) {
    struct regex *regex = context;
    pcre2_match_context_free(regex->limits);
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
}

struct regex *regex_compile(struct scope *scope, const char *pattern, const char **problem) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(error, message, sizeof message);
        *problem = scope_format(scope, "%s", (const char *)message);
        return NULL;
    }
    struct regex *regex = NEW(scope, struct regex, 1);
    *regex = (struct regex){code, pcre2_match_data_create_from_pattern(code, NULL),
                            pcre2_match_context_create(NULL)};
    scope_defer(scope, regex_free, regex);
    if (!regex->match || !regex->limits)
        fail(scope, ERROR_INTERNAL, "There is no memory for a regular expression.");
    pcre2_set_match_limit(regex->limits, MOST_STEPS);
    return regex;
}

int regex_group_count(const struct regex *regex) {
    return (int)pcre2_get_ovector_count(regex->match) - 1;
}

bool regex_match(struct regex *regex, const char *text) {
    return pcre2_match(regex->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, regex->match,
                       regex->limits) > 0;
}

double regex_number(const struct regex *regex, int group) {
    char digits[32], *end = NULL;
    PCRE2_SIZE size = sizeof digits;
    if (pcre2_substring_copy_bynumber(regex->match, (uint32_t)group, (PCRE2_UCHAR *)digits, &size))
        return 0;
    long number = strtol(digits, &end, 10);
    return *end ? 0 : (double)number;
}
