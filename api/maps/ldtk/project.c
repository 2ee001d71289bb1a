#include "api/maps/ldtk/project.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"

int ldtk_length(struct scope *scope, struct json_view object, const char *key) {
    struct json_view value = view_key(object, key);
    double length = view_number(value, 0);
    if (length < 1)
        fail_at(scope, ERROR_BAD_MAP, view_place(view_or(value, object)),
                "\"%s\" must be a number of 1 or more. Save the project from LDtk again.", key);
    if (length > (double)limit_value(LIMIT_SIDE))
        limit_check(scope, LIMIT_SIDE, length, view_place(value));
    return (int)length;
}

pixel ldtk_color(struct scope *scope, struct json_view value, pixel fallback) {
    const char *text = view_string(scope, value, NULL);
    pixel color = fallback;
    if (text && (strlen(text) != strlen("#rrggbb") || !color_parse(text, &color)))
        fail_at(scope, ERROR_BAD_MAP, view_place(value),
                "\"%s\" is not a colour. Write it as #rrggbb.", text);
    return color;
}

static uint64_t key_of(struct json_view uid) {
    return (uint64_t)(int64_t)view_number(uid, -1);
}

bool ldtk_count_item(struct project *project) {
    const int largest_item = 512; /* an entity, with its shape and marks */
    limit_check(project->scope, LIMIT_TREE, project->memory += largest_item, project->place);
    return true;
}

struct table ldtk_definitions(struct project *project, struct json_view list) {
    struct table table = {.scope = project->scope};
    ldtk_each (definition, project, list)
        table_set(&table, key_of(view_key(definition, "uid")),
                  scope_copy(project->scope, &definition, sizeof definition));
    return table;
}

struct json_view ldtk_definition(const struct table *definitions, struct json_view uid) {
    const struct json_view *definition = uid.at ? table_get(definitions, key_of(uid)) : NULL;
    return definition ? *definition : (struct json_view){0};
}

struct image *ldtk_image(struct project *project, struct scope *scope, double width,
                         double height) {
    limit_check_size(scope, width, height, project->place);
    limit_check(scope, LIMIT_ART, project->art += width * height, project->place);
    return image_create(scope, (int)width, (int)height);
}
