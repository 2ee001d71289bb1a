#include "server/token.h"

#include "server/descriptor.h"

#include <nettle/base16.h>
#include <stdlib.h>
#include <unistd.h>

const char *token_from_environment(struct scope *scope) {
    const char *token = getenv(TOKEN_VARIABLE);
    if (!token || !*token)
        return NULL;
    for (const char *at = token; *at; at++)
        if (*at <= ' ' || *at > '~')
            fail(scope, ERROR_BAD_USAGE,
                 TOKEN_VARIABLE " holds a space, a line break or a character that is not ASCII. "
                                "Set it to the token alone.");
    return token;
}

const char *token_random(struct scope *scope, size_t size) {
    uint8_t *bytes = NEW(scope, uint8_t, size);
    system_check(scope, getentropy(bytes, size), "get random bytes");
    char *digits = NEW(scope, char, BASE16_ENCODE_LENGTH(size) + 1);
    base16_encode_update(digits, size, bytes);
    return digits;
}
