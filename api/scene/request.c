#include "api/scene/request.h"

#include "api/files/archive.h"
#include "api/files/image.h"
#include "api/files/json_view.h"
#include "api/files/multipart.h"
#include "api/files/xml.h"
#include "api/scene/classify.h"
#include "api/scene/project.h"
#include "render/base/limits.h"

#include <string.h>
#include <strings.h>

/* The name of the scene's part, and the path by which errors call an uploaded scene. */
static const char scene_name[] = "scene";

/* Anything else is taken for a scene, so that the JSON parser says what is wrong with it. */
static bool stands_for_scene(struct scope *scope, const struct file *file) {
    image_check_format(scope, file);
    enum file_kind kind = file_kind(scope, file);
    return kind == FILE_IMAGE || kind == FILE_MAP || kind == FILE_WORLD || kind == FILE_LEVEL ||
           (kind == FILE_OTHER && is_meant_as_xml(scope, file));
}

static const struct file *uploaded_scene(struct scope *scope, struct bytes bytes) {
    return scope_copy(scope, &(struct file){scene_name, bytes}, sizeof(struct file));
}

static void add_part(struct scope *scope, struct request *request, struct unpacked *unpacked,
                     const struct part *part) {
    const char *name = part->name ? part->name : "";
    const char *path = strpbrk(name, "./\\") ? name : part->filename;
    if (is_archive(part->bytes)) {
        unpack_archive(scope, &(struct file){path ? path : name, part->bytes}, unpacked);
    } else if (strcmp(name, scene_name) == 0) {
        if (request->scene)
            fail(scope, ERROR_BAD_UPLOAD, "The upload has two parts called \"scene\". Send one.");
        request->scene = uploaded_scene(scope, part->bytes);
        request->scene_filename = part->filename;
    } else if (path) {
        bundle_add(request->files, path, part->bytes);
    } else if (part->bytes.size) { /* a form sends an empty part for a file that was not chosen */
        fail(scope, ERROR_BAD_UPLOAD,
             "The part \"%s\" is neither \"scene\" nor a file. Send a file with an @, as in "
             "curl -F 'file=@lake.tmx', and settings in the scene or the URL.",
             name);
    }
}

static bool is_the_scene(const struct file *file) {
    return strcasecmp(file->path, "scene.json") == 0;
}

struct exclusion {
    const struct bundle *files;
    const struct project_file *project;
};

/* If it would leave nothing to render, what was sent is meant, as a file that is named is. */
static void find_exclusion(struct scope *scope, void *context) {
    struct exclusion *exclusion = context;
    const struct project_file *project = project_find(scope, exclusion->files, "");
    if (!project || !json_array_size(json_object_get(project->json, "exclude")))
        return;
    for (size_t i = 0; i < bundle_count(exclusion->files) && !exclusion->project; i++) {
        const struct file *file = bundle_file(exclusion->files, i);
        enum file_kind kind =
            project_excludes(scope, project, file->path) ? FILE_OTHER : file_classify(scope, file);
        if (kind == FILE_SCENE || kind == FILE_MAP)
            exclusion->project = project;
    }
}

/* Takes a file for the map, or for the scene, where the upload leaves no doubt. */
static void choose_files(struct scope *scope, struct request *request) {
    struct {
        const struct file *file;
        size_t count;
    } found[FILE_IMAGE + 1] = {0};
    const struct file *damaged = NULL; /* a scene, which is taken so that its error is reported */
    struct names scenes = {0};
    size_t count = bundle_count(request->files);
    struct exclusion exclusion = {request->files};
    scope_try(scope, find_exclusion, &exclusion, &(struct error){0}); /* a render will say why */
    for (size_t i = 0; i < count; i++) {
        const struct file *file = bundle_file(request->files, i);
        if (project_excludes(scope, exclusion.project, file->path))
            continue;
        enum file_kind kind = file_classify(scope, file);
        if (kind == FILE_SCENE && file_kind(scope, file) != FILE_SCENE)
            damaged = file;
        if (kind == FILE_OTHER && is_the_scene(file))
            kind = FILE_SCENE;
        found[kind].file = file;
        found[kind].count++;
        if (kind == FILE_MAP || kind == FILE_WORLD)
            vector_push(scope, &request->maps, file->path);
        if (kind == FILE_SCENE)
            vector_push(scope, &scenes, file->path);
        if (kind == FILE_SCENE && !request->scene && is_the_scene(file))
            request->scene = file;
    }
    if (!request->scene)
        request->scene = found[FILE_SCENE].count == 1 ? found[FILE_SCENE].file : damaged;
    if (!request->scene && scenes.count) {
        request->scenes = scenes;
        return;
    }
    enum file_kind best = FILE_WORLD;
    while (best < FILE_IMAGE && !found[best].count)
        best++;
    /* A lone file of no known kind is tried too, so that the error says what is wrong with it. */
    if (count == 1 && found[FILE_OTHER].count)
        best = FILE_OTHER;
    if (found[best].count == 1)
        request->map = found[best].file;
}

static struct request with_unpacked(struct scope *scope, struct request request,
                                    struct unpacked *unpacked) {
    /* Beside other files, an archive's folder may be what their paths name. */
    if (!bundle_count(request.files))
        unpacked_drop_top_folder(unpacked);
    vector_each (file, &unpacked->files)
        bundle_add(request.files, file->path, file->bytes);
    choose_files(scope, &request);
    return request;
}

static struct request request_from_archive(struct scope *scope, const struct file *archive) {
    struct unpacked unpacked = {0};
    unpack_archive(scope, archive, &unpacked);
    if (!unpacked.files.count)
        fail_at(scope, ERROR_BAD_UPLOAD, (struct place){.file = archive->path},
                "The archive holds no files. Pack the map and its images, rather than links.");
    return with_unpacked(scope, (struct request){bundle_create(scope)}, &unpacked);
}

static struct request request_from_parts(struct scope *scope, struct parts parts) {
    struct request request = {.files = bundle_create(scope)};
    struct unpacked unpacked = {0};
    vector_each (part, &parts)
        add_part(scope, &request, &unpacked, part);
    return with_unpacked(scope, request, &unpacked);
}

static struct request request_on_disk(struct scope *scope, struct bundle *files,
                                      const struct file *file) {
    struct request request = {.files = files};
    if (!file->bytes.size)
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.file = file->path},
                "The file is empty. Save it again.");
    view_remember(scope, file);
    if (is_archive(file->bytes))
        request = request_from_archive(scope, file);
    else if (stands_for_scene(scope, file))
        request.map = file;
    else
        request.scene = file;
    request.disk = files;
    return request;
}

struct request request_from_path(struct scope *scope, const char *path) {
    struct bundle *files = bundle_create_on_disk(scope);
    return request_on_disk(scope, files, bundle_open(files, path, (struct place){0}));
}

struct request request_from_file(struct scope *scope, const struct file *file) {
    struct bundle *files = bundle_create_on_disk(scope);
    return request_on_disk(scope, files, bundle_add(files, file->path, file->bytes));
}

struct request request_from_upload(struct scope *scope, const char *content_type,
                                   struct bytes body) {
    limit_check(scope, LIMIT_BODY, (double)body.size, (struct place){0});
    if (is_multipart(content_type))
        return request_from_parts(scope, multipart_read(scope, content_type, body));
    struct file upload = {"upload", body};
    if (is_archive(body))
        return request_from_archive(scope, &upload);
    struct request request = {.files = bundle_create(scope)};
    if (body.size && stands_for_scene(scope, &upload))
        request.map = bundle_add(request.files, upload.path, body);
    else if (body.size)
        request.scene = uploaded_scene(scope, body);
    return request;
}

struct overrides overrides_with(struct scope *scope, struct overrides overrides, const char *path,
                                const char *value) {
    struct overrides all = {0};
    vector_each (override, &overrides)
        vector_push(scope, &all, *override);
    vector_push(scope, &all, {path, value});
    return all;
}
