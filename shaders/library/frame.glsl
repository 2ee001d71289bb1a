// What the renderer says about the frame.
uniform float given_first_row, given_row_size, given_page_columns, given_density, given_water_alone;
uniform float given_loop_time, given_loop_seconds, given_seed;
uniform vec2 given_window_corner, given_last_cell, given_texel_size, given_map_size, given_camera;
uniform vec3 given_own_color;

void prepare_frame() {
    first_row = given_first_row;
    row_size = given_row_size;
    page_columns = given_page_columns;
    density = given_density;
    cell_size = 1.0 / density;
    water_alone = given_water_alone;
    loop_time = given_loop_time;
    loop_seconds = given_loop_seconds;
    seed = given_seed;
    window_corner = given_window_corner;
    last_cell = given_last_cell;
    texel_size = given_texel_size;
    map_size = given_map_size;
    camera = given_camera;
    base_color = own_color = given_own_color;
}
