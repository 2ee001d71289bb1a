#include "api/request.h"

#include "api/files/image.h"
#include "api/files/multipart.h"
#include "api/files/xml.h"
#include "api/maps/read.h"
#include "render/base/limits.h"

#include <string.h>
#include <strings.h>

/* The name of the scene's part, and the path by which errors call an uploaded scene. */
static const char scene_name[] = "scene";

/* Anything else is taken for a scene, so that the JSON parser says what is wrong with it. */
static bool is_image_or_xml(struct scope *scope, struct bytes bytes) {
    return is_image(bytes) || xml_root_name(scope, bytes);
}

struct request request_from_path(struct scope *scope, const char *path) {
    struct request request = {.files = bundle_create_on_disk(scope)};
    const struct file *file = bundle_open(request.files, path, (struct place){0});
    if (!file->bytes.size)
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.file = path},
                "The file is empty. Save it again.");
    if (is_image_or_xml(scope, file->bytes) || file_kind(scope, file) == FILE_MAP)
        request.map = file;
    else
        request.scene = file;
    return request;
}

static const struct file *uploaded_scene(struct scope *scope, struct bytes bytes) {
    return scope_copy(scope, &(struct file){scene_name, bytes}, sizeof(struct file));
}

static void add_part(struct scope *scope, struct request *request, const struct part *part) {
    const char *name = part->name ? part->name : "";
    const char *path = strpbrk(name, "./\\") ? name : part->filename;
    if (strcmp(name, scene_name) == 0) {
        if (request->scene)
            fail(scope, ERROR_BAD_UPLOAD, "The upload has two parts called \"scene\". Send one.");
        request->scene = uploaded_scene(scope, part->bytes);
    } else if (path) {
        bundle_add(request->files, path, part->bytes);
    } else if (part->bytes.size) { /* a form sends an empty part for a file that was not chosen */
        fail(scope, ERROR_BAD_UPLOAD,
             "The part \"%s\" is neither \"scene\" nor a file. Send a file with an @, as in "
             "curl -F 'file=@lake.tmx', and settings in the scene or the URL.",
             name);
    }
}

/* A damaged scene or map is known by its name, or else a tileset would be rendered in its place. */
static enum file_kind intended_kind(struct scope *scope, const struct file *file) {
    enum file_kind kind = file_kind(scope, file);
    if (kind != FILE_OTHER)
        return kind;
    if (strcmp(file->path, "scene.json") == 0)
        return FILE_SCENE;
    const char *extension = strrchr(file->path, '.');
    return extension && strcasecmp(extension, ".tmx") == 0 ? FILE_MAP : FILE_OTHER;
}

/* Takes a file for the map, or for the scene, where the upload leaves no doubt. */
static void choose_files(struct scope *scope, struct request *request) {
    struct {
        const struct file *file;
        size_t count;
    } found[FILE_IMAGE + 1] = {0};
    size_t count = bundle_count(request->files);
    for (size_t i = 0; i < count; i++) {
        const struct file *file = bundle_file(request->files, i);
        enum file_kind kind = intended_kind(scope, file);
        found[kind].file = file;
        found[kind].count++;
    }
    if (!request->scene && found[FILE_SCENE].count == 1)
        request->scene = found[FILE_SCENE].file;
    enum file_kind best = found[FILE_MAP].count ? FILE_MAP : FILE_IMAGE;
    /* A lone file of no known kind is tried too, so that the user hears what is wrong with it. */
    if (count == 1 && found[FILE_OTHER].count)
        best = FILE_OTHER;
    if (found[best].count == 1)
        request->map = found[best].file;
}

struct request request_from_upload(struct scope *scope, const char *content_type,
                                   struct bytes body) {
    limit_check(scope, LIMIT_BODY, (double)body.size, (struct place){0});
    struct request request = {.files = bundle_create(scope)};
    if (is_multipart(content_type)) {
        struct parts parts = multipart_read(scope, content_type, body);
        vector_each (part, &parts)
            add_part(scope, &request, part);
        choose_files(scope, &request);
    } else if (body.size && is_image_or_xml(scope, body)) {
        request.map = bundle_add(request.files, "upload", body);
    } else if (body.size) {
        request.scene = uploaded_scene(scope, body);
    }
    return request;
}
