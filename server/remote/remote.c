#include "server/remote/remote.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"
#include "render/base/log.h"
#include "server/remote/client.h"
#include "server/remote/manifest.h"
#include "server/remote/upload.h"

enum {
    OK = 200
};

static const char *advice_for(long status) {
    if (status / 100 == 3)
        return "Redirects are not followed: give --server the address that it leads to.";
    if (status == 401 || status == 403)
        return "Set TARN_TOKEN to a token that it accepts.";
    if (status == 429 || status == 503)
        return "It is busy: try again later.";
    return "Check that --server names a tarn service.";
}

/* Fails as the service did. `upload` is what it was sent. */
static noreturn void fail_as_service(struct scope *scope, const struct client *client,
                                     const struct response *response,
                                     const struct named_upload *upload) {
    const char *name = NULL, *detail = NULL;
    struct place place = {0};
    if (json_unpack(json_peek(scope, response->body), "{s:s, s:s, s?s, s?i, s?s}", "code", &name,
                    "detail", &detail, "file", &place.file, "line", &place.line, "pointer",
                    &place.pointer) != 0)
        fail(scope, ERROR_INTERNAL, "%s answered with status %ld, and not as tarn does. %s",
             client_name(client), response->status, advice_for(response->status));
    /* A newer service may have codes that are not known here. */
    enum error_code code = response->status / 100 == 4 ? ERROR_BAD_REQUEST : ERROR_INTERNAL;
    for (enum error_code known = 0; known < ERROR_CODE_COUNT; known++)
        if (strcmp(name, error_name(known)) == 0)
            code = known;
    place.file = upload_local_path(upload, place.file);
    fail_at(scope, code, place, "%s", upload_local_text(scope, upload, detail));
}

/* The members of the service's list that `known` lacks. */
static json_t *fetch_unknown(struct scope *scope, struct client *client, const char *list,
                             json_t *known) {
    struct response response = client_call(client, scope_format(scope, "/v1/%s", list), NULL);
    json_t *members = json_object_get(json_peek(scope, response.body), list);
    if (response.status != OK || !json_is_object(members))
        fail_as_service(scope, client, &response, &(struct named_upload){0});
    json_each_key (name, member, known)
        json_object_del(members, name);
    return members;
}

/* Stand-ins for the service's plugins, which draw nothing but declare the same parameters. */
static const struct catalog *fetch_catalog(struct scope *scope, struct client *client) {
    struct scope *relaxed = limits_relax(scope);
    const struct catalog *built_in = catalog_create(scope);
    json_t *effects = fetch_unknown(scope, client, "effects", built_in->effects);
    json_t *styles = fetch_unknown(scope, client, "styles", built_in->styles);
    struct bundle *plugins = bundle_create(scope);
    json_each_key (name, member, effects) {
        /* The list has other members too, and a newer service may add more. */
        json_t *declared = json_pack("{s:s, s:{}, s:O*, s:O*}", "description", "An effect.",
                                     "stages", "scene", json_object_get(member, "scene"),
                                     "parameters", json_object_get(member, "parameters"));
        const char *header = json_text(scope, json_owned(scope, declared), JSON_ESCAPE_SLASH);
        bundle_add(plugins, scope_format(scope, "%s.glsl", name),
                   bytes_of(scope_format(scope, "/*%s*/\n", header)));
    }
    json_each_key (name, member, styles) /* their images are the service's own */
        bundle_add(plugins, scope_format(scope, "%s.json", name),
                   bytes_of("{\"description\": \"A style.\", \"effects\": {}}"));
    scope_destroy(relaxed);
    return catalog_create_with(scope, plugins);
}

const struct catalog *remote_catalog(struct scope *scope, const char *url) {
    return fetch_catalog(scope, client_create(scope, url));
}

/* Returns the catalog with which the scene could be read. */
static const struct catalog *read_locally(struct scope *scope, struct client *client,
                                          const struct request *request,
                                          const struct catalog *catalog) {
    struct error error;
    if (scene_try(scope, catalog, request, &error))
        return catalog;
    if (error.code == ERROR_UNKNOWN_KEY || error.code == ERROR_BAD_VALUE) {
        catalog = fetch_catalog(scope, client);
        if (scene_try(scope, catalog, request, &error))
            return catalog;
    }
    catalog_inspect(scope, catalog, request); /* fails in the same words as a local render */
    fail_with(scope, &error);
}

/* The ETag of any render depends on all that may change an answer, so the smallest will do. */
const char *remote_version(struct scope *scope, const char *url) {
    struct scope *scratch = scope_create_child(scope);
    struct client *client = client_create(scratch, url);
    struct part scene = {"scene",
                         .bytes = BYTES("{\"tilemap\": {\"rows\": [\".\"]}, \"water\": false, "
                                        "\"output\": {\"format\": \"png\"}}")};
    struct response response = client_call(client, "/v1/render", &(struct parts){&scene, 1});
    if (response.status != OK)
        fail_as_service(scratch, client, &response, &(struct named_upload){0});
    /* If a proxy has dropped it, the service is never known to be the same. */
    const char *tag = response_header(scratch, &response, "ETag");
    const char *version =
        tag ? scope_format(scope, "%s %s", url, tag) : scope_format(scope, "%.9f", seconds_now());
    scope_destroy(scratch);
    return version;
}

struct result remote_render(struct scope *scope, const char *url, const struct request *request,
                            const struct catalog *catalog) {
    struct client *client = client_create(scope, url);
    struct named_upload upload =
        upload_collect(scope, read_locally(scope, client, request, catalog), request);
    struct parts parts = manifest_write(scope, &upload.request);
    struct response response = client_call(
        client,
        request->target ? scope_format(scope, "/v1/export?to=%s", request->target) : "/v1/render",
        &parts);
    struct result result = {.media_type = response_header(scope, &response, "Content-Type"),
                            .pieces = {scope_copy(scope, &response.body, sizeof response.body), 1},
                            .water = response_header(scope, &response, "Tarn-Water"),
                            .dry = response_header(scope, &response, "Tarn-Dry"),
                            .reduced = response_header(scope, &response, "Tarn-Reduced"),
                            .level = response_header(scope, &response, "Tarn-Level")};
    if (response.status != OK || !result.media_type ||
        !(request->target ? result.level : result.water))
        fail_as_service(scope, client, &response, &upload);
    return result;
}
