#include "api/files/json.h"
#include "server/cli/values.h"
#include "server/http/listener.h"
#include "server/remote/client.h"

#include <stdio.h>
#include <string.h>

enum {
    TIMEOUT_SECONDS = 3,
    READY = 200
};

struct arguments {
    struct address address;
    const char *server;
};

/* A service that listens on every address is asked on loopback. */
static const char *url_of(struct scope *scope, const struct address *address) {
    const char *host = address->host;
    if (strcmp(host, "0.0.0.0") == 0)
        host = "127.0.0.1";
    else if (strcmp(host, "::") == 0)
        host = "::1";
    return scope_format(scope, strchr(host, ':') ? "http://[%s]:%d" : "http://%s:%d", host,
                        address->port);
}

static void run(struct scope *scope, const void *values, const struct names *operands) {
    (void)operands;
    const struct arguments *settings = values;
    struct client *client = client_create(
        scope, settings->server ? settings->server : url_of(scope, &settings->address));

    struct response response = client_probe(client, "/readyz", TIMEOUT_SECONDS, !settings->server);
    if (response.status != READY) {
        const char *detail =
            json_string_value(json_object_get(json_peek(scope, response.body), "detail"));
        fail(scope, ERROR_NOT_READY, "%s is not ready (status %ld). %s", client_name(client),
             response.status, detail ? detail : "Check that it is a tarn service.");
    }
    puts("ready");
}

static const struct command_option options[] = {
    {.name = "server",
     .value_name = "URL",
     .help = "The service to ask, in place of the one at --listen.",
     .read = read_text,
     .offset = offsetof(struct arguments, server)},
    LISTEN_OPTION("Where the service on this machine listens.",
                  offsetof(struct arguments, address)),
};

const struct command health_command = {
    .name = "health",
    .summary = "Asks a running service whether it is ready.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
