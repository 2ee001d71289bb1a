#include "api/maps/tiled/grid.h"

#include "api/maps/tiled/reader.h"

static bool is_staggered(const struct grid *grid) {
    return grid->orientation == STAGGERED || grid->orientation == HEXAGONAL;
}

static bool is_shifted(const struct grid *grid, int index) {
    return (index % 2 != 0) != grid->shifts_even;
}

/* A staggered grid is a hexagonal one whose straight sides have no length. */
static void read_stagger(struct grid *grid, const struct node *map) {
    grid->shifts_columns = node_choice(map, "staggeraxis", (const char *[]){"y", "x", NULL});
    grid->shifts_even = node_choice(map, "staggerindex", (const char *[]){"odd", "even", NULL});
    int side = grid->orientation == HEXAGONAL ? tiled_length(map, "hexsidelength", 0, 0) : 0;
    int side_x = grid->shifts_columns ? side : 0, side_y = side - side_x;
    /* A cell is its straight side and two equal points, so it may be a pixel short of its tile. */
    int point_x = (grid->tile_width - side_x) / 2, point_y = (grid->tile_height - side_y) / 2;
    grid->tile_width = side_x + 2 * point_x;
    grid->tile_height = side_y + 2 * point_y;
    grid->column_step = side_x + point_x;
    grid->row_step = side_y + point_y;
    grid->point = grid->shifts_columns ? point_x : point_y;
}

static struct transform projection(const struct grid *grid, const struct node *map) {
    double width = grid->tile_width, height = grid->tile_height;
    if (grid->orientation == ISOMETRIC) /* both axes count in tile heights */
        return (struct transform){
            width / height / 2, -width / height / 2, 0.5, 0.5, floor(grid->rows * width / 2), 0};
    if (grid->orientation == OBLIQUE)
        return (struct transform){
            1, node_number(map, "skewx", 0) / height, node_number(map, "skewy", 0) / width, 1, 0,
            0};
    return translation(0, 0);
}

struct grid grid_read(const struct node *map) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered",
                                               "hexagonal",  "oblique",   NULL};
    static const char *const orders[] = {"right-down", "right-up", "left-down", "left-up", NULL};
    bool infinite = tiled_flag(map, "infinite", false);
    int order = node_choice(map, "renderorder", orders);
    struct grid grid = {
        .orientation = (enum orientation)node_choice(map, "orientation", orientations),
        .columns = tiled_length(map, "width", 0, !infinite),
        .rows = tiled_length(map, "height", 0, !infinite),
        .tile_width = tiled_length(map, "tilewidth", 0, 1),
        .tile_height = tiled_length(map, "tileheight", 0, 1),
        .infinite = infinite,
        .upward = order % 2,
        .leftward = order / 2,
    };
    grid.to_screen = projection(&grid, map);
    if (is_staggered(&grid))
        read_stagger(&grid, map);
    return grid;
}

struct point grid_corner(const struct grid *grid, int column, int row) {
    double x = column, y = row, width = grid->tile_width, height = grid->tile_height;
    if (grid->orientation == ISOMETRIC)
        return (struct point){ceil(grid->to_screen.x + (x - y - 1) * width / 2),
                              ceil((x + y + 2) * height / 2 + fmod(height, 2) / 2)};
    if (is_staggered(grid) && grid->shifts_columns)
        return (struct point){x * grid->column_step,
                              (y + 1) * height + is_shifted(grid, column) * grid->row_step};
    if (is_staggered(grid))
        return (struct point){x * width + is_shifted(grid, row) * grid->column_step,
                              y * grid->row_step + height};
    return transform_point(grid->to_screen, (struct point){x * width, (y + 1) * height});
}

static struct rect whole_rect(double x, double y, double width, double height) {
    return (struct rect){floor_int(x), floor_int(y), floor_int(width), floor_int(height)};
}

struct rect grid_bounds(const struct grid *grid, struct rect cells) {
    double x = cells.x, y = cells.y, columns = cells.width, rows = cells.height;
    double width = grid->tile_width, height = grid->tile_height;
    if (grid->orientation == ISOMETRIC)
        return whole_rect(trunc((x - y - rows) * width / 2) + grid->to_screen.x,
                          trunc((x + y) * height / 2), (columns + rows) * width / 2,
                          (columns + rows) * height / 2);
    if (is_staggered(grid) && grid->shifts_columns)
        return whole_rect(x * grid->column_step,
                          y * height + (columns == 1 && is_shifted(grid, cells.x)) * grid->row_step,
                          columns * grid->column_step + grid->point,
                          rows * height + (columns > 1) * grid->row_step);
    if (is_staggered(grid))
        return whole_rect(x * width + (rows == 1 && is_shifted(grid, cells.y)) * grid->column_step,
                          y * grid->row_step, columns * width + (rows > 1) * grid->column_step,
                          rows * grid->row_step + grid->point);
    return transform_bounds(transform_then(scaling(width, height), grid->to_screen), cells);
}

int grid_run_count(const struct grid *grid, struct rect cells) {
    if (rect_is_empty(cells))
        return 0;
    if (grid->orientation == ISOMETRIC)
        return cells.width + cells.height - 1;
    return grid->shifts_columns ? 2 * cells.height : cells.height;
}

struct run grid_run(const struct grid *grid, struct rect cells, int index) {
    if (grid->orientation == ISOMETRIC) {
        int row = min_int(index, cells.height - 1), column = index - row;
        return (struct run){cells.x + column, cells.y + row, 1, -1,
                            min_int(row + 1, cells.width - column)};
    }
    if (grid->shifts_columns) { /* a row's high cells, and then its low ones */
        int skip = is_shifted(grid, cells.x) != index % 2;
        return (struct run){cells.x + skip, cells.y + index / 2, 2, 0,
                            (cells.width - skip + 1) / 2};
    }
    bool leftward = grid->leftward && !is_staggered(grid);
    bool upward = grid->upward && !is_staggered(grid);
    return (struct run){cells.x + (leftward ? cells.width - 1 : 0),
                        cells.y + (upward ? cells.height - 1 - index : index), leftward ? -1 : 1, 0,
                        cells.width};
}
