#include "render/shader/program.h"

const struct plane_row plane_table[PLANE_COUNT] = {
    [PLANE_ART] = {"art_plane", 0},
    [PLANE_REFLECTIONS] = {"reflection_plane", FIELD_REFLECTIONS},
    [PLANE_SCENERY] = {"scenery_plane", FIELD_SCENERY},
    [PLANE_RIPPLES] = {"ripple_plane", FIELD_RIPPLES},
    [PLANE_FLOW] = {"flow_plane", FIELD_FLOW},
    [PLANE_POOLS_ACROSS] = {"pool_across_plane", FIELD_POOLS},
    [PLANE_POOLS_DOWN] = {"pool_down_plane", FIELD_POOLS},
    [PLANE_FALLS] = {"fall_plane", FIELD_FALLS},
    [PLANE_LAMPS] = {"lamp_plane", FIELD_LIGHT},
    [PLANE_STREAKS] = {"streak_plane", FIELD_LIGHT},
    [PLANE_OBSTACLES] = {"obstacle_plane", FIELD_OBSTACLES},
};

const char *uniform_type_name(enum uniform_type type) {
    static const char *const names[UNIFORM_PLANE + 1] = {
        [UNIFORM_FLOAT] = "float", [UNIFORM_VEC2] = "vec2", [UNIFORM_VEC3] = "vec3",
        [UNIFORM_VEC4] = "vec4",   [UNIFORM_MAT3] = "mat3", [UNIFORM_IMAGE] = "sampler2D"};
    return names[type];
}

static void add_common(struct scope *scope, struct program *program,
                       const struct common_values *values) {
    const struct uniform common[] = {
        {"loop_time", UNIFORM_FLOAT, "The time, from 0 up to loop_seconds.", &values->loop_time},
        {"loop_seconds", UNIFORM_FLOAT, "The length of the loop, after which all motion repeats.",
         &values->loop_seconds},
        {"seed", UNIFORM_FLOAT, "A whole number that picks the noise.", &values->seed},
        {"own_color", UNIFORM_VEC3, "The typical colour of the art under this water.",
         values->own_color},
        {"own_shades", UNIFORM_MAT3, "Its commonest colour, between a darker and a lighter one.",
         values->own_shades},
        {"map_size", UNIFORM_VEC2, "The size of the whole map.", values->map_size},
        {"open_water_x", UNIFORM_FLOAT, "Where the map has most water, if a sun or moon is out.",
         &values->open_water_x},
        {"camera", UNIFORM_VEC2, "How far the camera has panned.", values->camera},
        {"density", UNIFORM_FLOAT, "The planes' pixels to a map pixel.", &values->density},
        {"cell_size", UNIFORM_FLOAT, "Map pixels to one of theirs.", &values->cell_size},
        {"window_corner", UNIFORM_VEC2, "Where the planes begin on the map, in their own pixels.",
         values->window_corner},
        {"last_cell", UNIFORM_VEC2, "The middle of the planes' last pixel.", values->last_cell},
        {"tile_corner", UNIFORM_VEC2, "Where the part that repeats begins, if the water tiles.",
         values->tile_corner},
        {"tile_size", UNIFORM_VEC2, "The size of the part that repeats.", values->tile_size},
    };
    for (size_t i = 0; i < COUNT(common); i++)
        vector_push(scope, &program->uniforms, common[i]);
}

static void add_parameters(struct scope *scope, struct program *program,
                           const struct setting *setting) {
    const struct value *value = setting->values;
    vector_each (parameter, &setting->effect->parameters) {
        if (parameter_type(parameter))
            vector_push(scope, &program->uniforms,
                        {scope_format(scope, "%s_%s", setting->effect->name, parameter->name),
                         parameter_type(parameter), parameter->description, value->numbers,
                         value->image, .effect = setting->effect, .parameter = parameter,
                         .consulted = &value->consulted});
        value++;
    }
}

enum uniform_type parameter_type(const struct parameter *parameter) {
    static const enum uniform_type types[] = {[PARAMETER_NUMBER] = UNIFORM_FLOAT,
                                              [PARAMETER_POINT] = UNIFORM_VEC2,
                                              [PARAMETER_COLOR] = UNIFORM_VEC4,
                                              [PARAMETER_MATRIX] = UNIFORM_MAT3,
                                              [PARAMETER_IMAGE] = UNIFORM_IMAGE};
    return types[parameter->kind];
}

void program_list_uniforms(struct scope *scope, struct program *program,
                           const struct common_values *values) {
    add_common(scope, program, scope_copy(scope, values, sizeof *values));
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        if (!(plane_table[plane].field & ~program->fields))
            vector_push(scope, &program->uniforms,
                        {plane_table[plane].name, UNIFORM_PLANE, .plane = plane});
    vector_each (setting, program->settings)
        add_parameters(scope, program, setting);
}
