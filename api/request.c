#include "api/request.h"

#include "api/files/multipart.h"
#include "api/files/xml.h"
#include "api/maps/read.h"
#include "render/base/limits.h"

#include <string.h>

/* The name of the scene's part, and the path by which errors call an uploaded scene. */
static const char scene_name[] = "scene";

/* Whatever is not plainly something else is a scene, so that the scene's parser says what is wrong.
 */
static bool stands_for_scene(struct scope *scope, const struct file *file) {
    enum file_kind kind = file_kind(scope, file);
    return kind == FILE_MAP || kind == FILE_IMAGE ||
           (kind == FILE_OTHER && xml_root_name(scope, file->bytes));
}

struct request request_from_path(struct scope *scope, const char *path) {
    struct request request = {.files = bundle_create_on_disk(scope)};
    const struct file *file = bundle_open(request.files, path, (struct place){0});
    *(stands_for_scene(scope, file) ? &request.map : &request.scene) = file;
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

/* Takes a file for the map, or for the scene, where the upload leaves no doubt. */
static void choose_files(struct scope *scope, struct request *request) {
    struct {
        const struct file *file;
        size_t count;
    } found[FILE_IMAGE + 1] = {0};
    size_t count = bundle_count(request->files);
    for (size_t i = 0; i < count; i++) {
        const struct file *file = bundle_file(request->files, i);
        bool named = strcmp(file->path, "scene.json") == 0;
        enum file_kind kind = file_kind(scope, file);
        kind = named && kind == FILE_OTHER ? FILE_SCENE : kind;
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
    } else if (body.size) {
        const struct file *scene = uploaded_scene(scope, body);
        if (stands_for_scene(scope, scene))
            request.map = bundle_add(request.files, "upload", body);
        else
            request.scene = scene;
    }
    return request;
}
