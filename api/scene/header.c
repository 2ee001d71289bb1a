#include "api/scene/parts.h"

#include "api/files/bytes.h"
#include "api/scene/cursor.h"

enum {
    NEWEST_FORMAT = 1,
    LONGEST_NAME = 30
};

/* Parameters of any other type are not handed to the shader. */
static const struct {
    const char *type;
    enum parameter_kind kind;
} parameter_kinds[] = {
    {"number", PARAMETER_NUMBER}, {"integer", PARAMETER_NUMBER}, {"point", PARAMETER_POINT},
    {"color", PARAMETER_COLOR},   {"boolean", PARAMETER_SWITCH}, {"choice", PARAMETER_CHOICE},
    {"image", PARAMETER_IMAGE},   {"matrix", PARAMETER_MATRIX},
};

struct bytes header_text(struct bytes file) {
    file = bytes_after(file, bytes_start_with(file, "\xef\xbb\xbf") ? 3 : 0);
    if (!bytes_start_with(file, "/*"))
        return (struct bytes){0};
    file = bytes_after(file, 2);
    const uint8_t *end = memmem(file.data, file.size, "*/", 2);
    return (struct bytes){file.data, end ? (size_t)(end - file.data) : 0};
}

/* Descriptions become comments in GLSL, so they must neither end one nor go on to another line. */
static const char *comment_of(const struct cursor *holder) {
    char *text = scope_format(holder->document->scope, "%s", cursor_string(holder, "description"));
    for (char *at = text; *at; at++)
        if ((uint8_t)*at < ' ' || *at == '\\' || (*at == '*' && at[1] == '/'))
            *at = ' ';
    return text;
}

/* The code is what follows the header. */
static void read_code(const struct cursor *header, struct bytes file, struct effect *effect) {
    struct scope *scope = header->document->scope;
    struct bytes json = header_text(file),
                 rest = bytes_after(file, (size_t)(json.data - file.data) + json.size + 2);
    char *code = NEW(scope, char, rest.size + 1), *end = code;
    for (size_t i = 0; i < rest.size; i++)
        if (rest.data[i] != '\r')
            *end++ = (char)rest.data[i];
    effect->code = code;
    effect->description = comment_of(header);
    effect->line = 1;
    for (size_t i = 0; i < json.size; i++)
        effect->line += json.data[i] == '\n';
    effect->last_line = effect->line;
    for (const char *at = code; (at = strchr(at, '\n')) && *++at;)
        effect->last_line++;
}

/* Names are joined with _ in GLSL, which keeps gl_ and two underscores for itself. */
static void check_name(struct scope *scope, const char *name, struct place place) {
    size_t size = strlen(name);
    if (*name < 'a' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] ||
        size > LONGEST_NAME || name[size - 1] == '_' || strstr(name, "__") ||
        strcmp(name, "gl") == 0 || strncmp(name, "gl_", 3) == 0)
        fail_at(scope, ERROR_BAD_EFFECT, place,
                "\"%.60s\" cannot be a name. Use up to %d lower-case letters and digits, with a "
                "letter first, one _ between words, and a first word other than gl.",
                name, LONGEST_NAME);
}

static void require(const struct cursor *parameter, const char *key) {
    if (!cursor_key(parameter, key).given)
        fail_at(parameter->document->scope, ERROR_BAD_EFFECT, cursor_place(parameter),
                "\"%s\" is missing from the parameter \"%s\". Add it: every %s has one.", key,
                parameter->key, cursor_string(parameter, "type"));
}

static void check_for_shader(const struct cursor *parameter, enum parameter_kind kind) {
    struct cursor usual = cursor_key(parameter, "default");
    if (kind != PARAMETER_IMAGE)
        require(parameter, "default");
    else if (usual.given)
        fail_at(parameter->document->scope, ERROR_BAD_EFFECT, cursor_place(&usual),
                "An image has no default. Name the picture in a style instead.");
    if (kind == PARAMETER_NUMBER)
        require(parameter, "range");
    if (kind == PARAMETER_CHOICE)
        require(parameter, "values");
}

static void check_default(const struct cursor *parameter, json_t *types) {
    struct document document = *parameter->document;
    document.types = types;
    struct cursor usual =
        cursor_root(&document, json_object_get(parameter->value, "default"), parameter->value);
    usual.parent = parameter;
    usual.key = "default";
    if (usual.given)
        cursor_check(&usual);
}

static void read_default(const struct cursor *parameters, struct parameter *parameter) {
    struct cursor declaration = cursor_key(parameters, parameter->name),
                  usual = cursor_key(&declaration, "default");
    memcpy(parameter->defaults, value_read(parameter, &usual).numbers, sizeof parameter->defaults);
}

static void read_parameters(const struct cursor *header, json_t *types, struct effect *effect) {
    struct scope *scope = header->document->scope;
    struct cursor parameters = cursor_key(header, "parameters");
    cursor_each_key (parameter, &parameters) {
        check_name(scope, parameter.key, cursor_place(&parameter));
        for (size_t i = 0; i < COUNT(parameter_kinds); i++) {
            if (strcmp(parameter_kinds[i].type, cursor_string(&parameter, "type")) != 0)
                continue;
            check_for_shader(&parameter, parameter_kinds[i].kind);
            json_t *range = json_object_get(parameter.value, "range");
            vector_push(scope, &effect->parameters,
                        {parameter.key, parameter_kinds[i].kind, comment_of(&parameter),
                         json_number_value(json_array_get(range, 0)),
                         json_number_value(json_array_get(range, 1)),
                         strcmp(parameter_kinds[i].type, "integer") == 0});
        }
        check_default(&parameter, types);
    }
    vector_each (parameter, &effect->parameters)
        if (parameter_is_uniform(parameter))
            read_default(&parameters, parameter);
}

static void read_stages(const struct cursor *header, struct effect *effect) {
    struct scope *scope = header->document->scope;
    struct cursor stages = cursor_key(header, "stages");
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        struct cursor order = cursor_key(&stages, stage_names[stage]);
        const char *function = scope_format(scope, "%s_%s", effect->name, stage_names[stage]);
        effect->order[stage] = (int)json_number_value(order.value);
        if (order.given && !strstr(effect->code, function))
            fail_at(scope, ERROR_BAD_EFFECT, cursor_place(&order),
                    "The stage \"%s\" has no function. Add \"void %s(%sinout Water water)\".",
                    order.key, function, effect->has_state ? "State state, " : "");
    }
}

static void read_state(const struct cursor *header, struct effect *effect) {
    struct scope *scope = header->document->scope;
    struct cursor state = cursor_key(header, "state");
    effect->has_state = state.given;
    cursor_each_key (member, &state) {
        check_name(scope, member.key, cursor_place(&member));
        vector_push(scope, &effect->state,
                    {json_string_value(member.value),
                     scope_format(scope, "%s_%s", effect->name, member.key), 1});
    }
}

json_t *header_read(const struct document *headers, json_t *types, const struct file *file,
                    struct effect *effect) {
    struct scope *scope = headers->scope;
    check_name(scope, effect->name, (struct place){0});
    struct file text = {file->path, header_text(file->bytes)};
    if (!text.bytes.size)
        fail(scope, ERROR_BAD_EFFECT,
             "An effect must be UTF-8 and start with its header: JSON between /*{ and }*/.");
    struct cursor header =
        cursor_root(headers, json_read(scope, &text), json_object_get(headers->types, "effect"));
    struct cursor format = cursor_key(&header, "format");
    if (json_number_value(format.value) > NEWEST_FORMAT)
        fail_at(scope, ERROR_BAD_EFFECT, cursor_place(&format),
                "This tarn reads effects up to format %d. Use a newer tarn.", NEWEST_FORMAT);
    cursor_check(&header);
    effect->file = file->path;
    read_code(&header, file->bytes, effect);
    read_state(&header, effect);
    struct cursor fields = cursor_key(&header, "fields");
    cursor_each (field, &fields)
        effect->fields |= 1U << choice_index(&field);
    effect->air = (enum in_air)cursor_choice(&header, "air");
    effect->is_on_by_default = json_is_true(cursor_key(&header, "on_by_default").value);
    effect->is_off_with_plugins = json_is_true(cursor_key(&header, "off_with_plugins").value);
    read_stages(&header, effect);
    read_parameters(&header, types, effect);
    return header.value;
}
