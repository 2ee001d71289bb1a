#include "api/describe/describe.h"

#include "render/base/embedded.h"

#include <string.h>

struct page {
    struct text text;
    const struct catalog *catalog;
};

/* Descriptions may be a plugin's, and stay text. */
static void add_prose(struct page *page, const json_t *string) {
    for (const char *at = json_string_value(string); at && *at; at++)
        text_add(&page->text, "%s%c", strchr("\\|<[*`", *at) ? "\\" : "",
                 (unsigned char)*at < ' ' ? ' ' : *at);
}

static void add_code(struct page *page, const json_t *value) {
    const char *json = json_text(page->text.scope, value, JSON_REAL_PRECISION(15));
    text_add(&page->text, "`");
    for (const char *at = json; *at; at++)
        text_add(&page->text, *at == '|' || *at == '`' ? "\\u%04x" : "%c", *at);
    text_add(&page->text, "`");
}

static void add_span(struct page *page, const char *before, const json_t *pair) {
    double low = json_number_value(json_array_get(pair, 0));
    double high = json_number_value(json_array_get(pair, 1));
    if (pair)
        text_add(&page->text, "%s%.10g", before, low);
    if (high > low)
        text_add(&page->text, " to %.10g", high);
}

/* Another name for a type, which tells the reader nothing. */
static bool is_alias(const json_t *declaration) {
    return json_object_size(declaration) == 1;
}

static void add_type(struct page *page, const json_t *declaration) {
    const json_t *types = page->catalog->types;
    const json_t *named =
        json_object_get(types, json_string_value(json_object_get(declaration, "type")));
    if (is_alias(named))
        declaration = named;
    const char *name = json_string_value(json_object_get(declaration, "type"));
    json_t *forms = json_object_get(declaration, "forms");
    json_t *items = json_object_get(declaration, "items");
    json_t *values = json_object_get(declaration, "values");

    if (json_object_get(types, name))
        text_add(&page->text, "[%s](#%s)", name, name);
    else if (!forms && !values)
        text_add(&page->text, "%s", name);
    json_each (item, forms) {
        text_add(&page->text, "%s", item_index ? ", or " : "");
        add_type(page, item);
    }
    json_each (item, values) {
        text_add(&page->text, "%s", item_index ? ", " : "");
        add_code(page, item);
    }
    add_span(page, ", ", json_object_get(declaration, "range"));
    add_span(page, " of ", json_object_get(declaration, "length"));
    if (items) {
        text_add(&page->text, " (");
        add_type(page, items);
        text_add(&page->text, ")");
    }
}

static bool is_required(const json_t *object, const char *key) {
    json_each (required, json_object_get(object, "required"))
        if (strcmp(json_string_value(required), key) == 0)
            return true;
    return false;
}

static void add_row(struct page *page, const char *key, const json_t *declaration, bool required) {
    const json_t *types = page->catalog->types, *usual = declared(types, declaration, "default");
    text_add(&page->text, "| `%s` | ", key);
    add_type(page, declaration);
    text_add(&page->text, " | %s", required ? "required" : "");
    if (usual)
        add_code(page, usual);
    text_add(&page->text, " | ");
    add_prose(page, declared(types, declaration, "unit"));
    text_add(&page->text, " | ");
    add_prose(page, declared(types, declaration, "description"));
    text_add(&page->text, " |\n");
}

/* The keys of an object with no name of its own follow the key that holds it. */
static void add_rows(struct page *page, const char *prefix, const json_t *object) {
    json_t *items = json_object_get(object, "items");
    bool is_body = object == json_object_get(page->catalog->types, "body");
    json_each_key (key, member, json_object_get(object, "keys")) {
        if (is_body && json_object_get(page->catalog->effects, key))
            continue;
        const char *name = scope_format(page->text.scope, "%s%s", prefix, key);
        add_row(page, name, member, is_required(object, key));
        add_rows(page, scope_format(page->text.scope, "%s.", name), member);
    }
    json_each (form, json_object_get(object, "forms"))
        add_rows(page, prefix, form);
    if (items)
        add_rows(page, scope_format(page->text.scope, "%sN.", prefix), items);
}

static void add_heading(struct page *page, const char *name, const json_t *described) {
    json_t *description = json_object_get(described, "description");
    text_add(&page->text, "\n### %s\n%s", name, description ? "\n" : "");
    add_prose(page, description);
    text_add(&page->text, "%s", description ? "\n" : "");
}

static void add_table(struct page *page, const json_t *object) {
    struct page rows = {{.scope = page->text.scope}, page->catalog};
    add_rows(&rows, "", object);
    if (rows.text.size)
        text_add(&page->text,
                 "\n| Key | Type and range | Default | Unit | Meaning |\n"
                 "| --- | --- | --- | --- | --- |\n%s",
                 text_string(&rows.text));
}

static void add_named_type(struct page *page, const char *name, const json_t *declaration) {
    add_heading(page, name, declaration);
    if (!json_object_get(declaration, "keys")) {
        text_add(&page->text, "\nType: ");
        add_type(page, declaration);
        text_add(&page->text, ".\n");
    }
    if (json_object_get(declaration, "one_key"))
        text_add(&page->text, "\nIt has exactly one of these keys.\n");
    add_table(page, declaration);
}

static void add_effect(struct page *page, const struct effect *effect) {
    json_t *header = json_object_get(page->catalog->effects, effect->key);
    add_heading(page, effect->key, header);
    text_add(&page->text, "\nKey: `%s%s`.",
             catalog_is_scene_wide(page->catalog, effect) ? "" : "water.", effect->key);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (effect->order[stage])
            text_add(&page->text, " Order in `%s`: %d.", stage_names[stage], effect->order[stage]);
    text_add(&page->text, "\n");
    add_table(page, json_owned(page->text.scope,
                               json_pack("{s:O*}", "keys", json_object_get(header, "parameters"))));
}

static void add_style(struct page *page, const char *name, const json_t *style) {

    add_heading(page, scope_format(page->text.scope, "The style %s", name), style);
    text_add(&page->text, "\n| Effect | Setting |\n| --- | --- |\n");
    json_each_key (effect, setting, json_object_get(style, "effects")) {
        text_add(&page->text, "| [%s](#%s) | ", effect, effect);
        add_code(page, setting);
        text_add(&page->text, " |\n");
    }
}

const char *describe_reference(struct scope *scope, const struct catalog *catalog) {
    struct page types = {{.scope = scope}, catalog}, effects = types, styles = types;
    json_each_key (name, declaration, catalog->types)
        if (!json_object_get(catalog->effects, name) && !is_alias(declaration))
            add_named_type(&types, name, declaration);
    vector_each (effect, &catalog->compiled)
        add_effect(&effects, effect);
    json_each_key (name, style, catalog->styles)
        add_style(&styles, name, style);
    struct blank blanks[] = {{"types", types.text.data},
                             {"effects", effects.text.data},
                             {"styles", styles.text.data},
                             {NULL}};
    return template_fill(scope, embedded_find("api/describe/reference.md.in")->data, blanks);
}
