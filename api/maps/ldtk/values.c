#include "api/maps/ldtk/reader.h"
#include "render/base/limits.h"

#include <stdlib.h>
#include <string.h>

int ldtk_length(struct scope *scope, struct skim object, const char *key) {
    struct skim value = skim_key(object, key);
    double length = skim_number(value, 0);
    if (length < 1)
        fail_at(scope, ERROR_BAD_MAP, skim_place(skim_or(value, object)),
                "\"%s\" must be a number of 1 or more. Save the project from LDtk again.", key);
    if (length > (double)limit_value(LIMIT_SIDE))
        limit_check(scope, LIMIT_SIDE, length, skim_place(value));
    return (int)length;
}

pixel ldtk_color(struct scope *scope, struct skim value, pixel fallback) {
    const char *text = skim_string(scope, value, NULL);
    if (!text)
        return fallback;
    if (text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7])
        fail_at(scope, ERROR_BAD_MAP, skim_place(value),
                "\"%s\" is not a colour. Write it as #rrggbb.", text);
    int color = (int)strtol(text + 1, NULL, 16);
    return rgba(color >> 16, color >> 8 & 255, color & 255, 255);
}

static uint64_t key_of(struct skim uid) {
    return (uint64_t)(int64_t)skim_number(uid, -1);
}

bool ldtk_spend(struct project *project) {
    const int largest_item = 512; /* an entity, with its shape and marks */
    limit_check(project->scope, LIMIT_TREE, project->memory += largest_item, project->place);
    return true;
}

struct table ldtk_definitions(struct project *project, struct skim list) {
    struct table table = {.scope = project->scope};
    ldtk_each (definition, project, list)
        table_set(&table, key_of(skim_key(definition, "uid")),
                  scope_copy(project->scope, &definition, sizeof definition));
    return table;
}

struct skim ldtk_definition(const struct table *definitions, struct skim uid) {
    const struct skim *definition = uid.at ? table_get(definitions, key_of(uid)) : NULL;
    return definition ? *definition : (struct skim){0};
}

struct image *ldtk_image(struct project *project, struct scope *scope, double width,
                         double height) {
    limit_check_size(scope, width, height, project->place);
    limit_check(scope, LIMIT_ART, project->art += width * height, project->place);
    return image_create(scope, (int)width, (int)height);
}
