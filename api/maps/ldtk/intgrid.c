/* IntGrid layers: shapes that can select water, and plain colours where there are no tiles. */
#include "api/maps/ldtk/intgrid.h"

#include "render/base/limits.h"

struct grid_value {
    struct marks marks;
    pixel color;
    const struct tile *tile; /* made when it is first drawn */
};

struct cells {
    int *values; /* 0 is empty */
    struct rect area;
};

/* The values that the layer's definition lists, by number. */
static const struct table *palette_of(const struct layer_reader *reader) {
    struct project *project = reader->level->project;
    struct scope *scope = project->scope;
    struct table *palette = table_get(&project->palettes, (uintptr_t)reader->definition.at);
    if (palette)
        return palette;
    palette = scope_copy(scope, &(struct table){.scope = scope}, sizeof *palette);
    int position = 0; /* is the value in old versions */
    ldtk_each (json, project, view_key(reader->definition, "intGridValues")) {
        int value = floor_int(ldtk_number(json, "value", ++position));
        const char *number = scope_format(scope, "%d", value);
        struct grid_value *grid_value = NEW(scope, struct grid_value, 1);
        grid_value->color = ldtk_color(scope, view_key(json, "color"), PIXEL_BLACK);
        vector_push(
            scope, &grid_value->marks,
            {MARK_INTGRID, view_string(scope, view_optional(json, "identifier"), number), number});
        table_set(palette, (uint64_t)value, grid_value);
    }
    table_set(&project->palettes, (uintptr_t)reader->definition.at, palette);
    return palette;
}

/* `list` has every cell, or in old versions the filled ones with their values counted from 0. */
static struct cells read_cells(struct scope *scope, const struct layer_reader *reader,
                               struct json_view list, bool sparse) {
    struct rect area = {0, 0, ldtk_length(scope, reader->json, "__cWid"),
                        ldtk_length(scope, reader->json, "__cHei")};
    size_t count = rect_area(area), next = 0;
    limit_check(scope, LIMIT_TILES, reader->level->project->cells += (double)count,
                reader->level->project->place);
    int *values = NEW(scope, int, count);
    view_each (cell, list) {
        size_t index = sparse ? (size_t)floor_int(ldtk_number(cell, "coordId", -1)) : next++;
        if (index < count)
            values[index] =
                floor_int(sparse ? ldtk_number(cell, "v", -1) + 1 : view_number(cell, 0));
    }
    if (!sparse && next != count)
        fail_at(scope, ERROR_BAD_MAP, view_place(list),
                "The layer \"%s\" is %dx%d cells, but holds %zu values. Save the project from "
                "LDtk again.",
                reader->layer.name, area.width, area.height, next);
    return (struct cells){values, area};
}

static const struct tile *tile_of(const struct layer_reader *reader,
                                  struct grid_value *grid_value) {
    struct project *project = reader->level->project;
    if (!grid_value->tile) {
        struct image *image = ldtk_image(project, project->scope, reader->grid, reader->grid);
        for (size_t i = 0; i < rect_area(image_rect(image)); i++)
            image->pixels[i] = grid_value->color;
        grid_value->tile = tile_create(project->scope, image, image_rect(image));
    }
    return grid_value->tile;
}

static int run_length(const int *values, int most, int value) {
    int length = 0;
    while (length < most && values[length] == value)
        length++;
    return length;
}

/* Empties and returns the run of like cells from (x, y), and the rows below that continue it. */
static struct rect take_box(const struct cells *cells, int x, int y) {
    int *row = cells->values + rect_index(cells->area, x, y), value = *row;
    struct rect box = {x, y, run_length(row, cells->area.width - x, value), 0};
    while (y + box.height < cells->area.height && run_length(row, box.width, value) == box.width) {
        for (int i = 0; i < box.width; i++)
            row[i] = 0;
        if (y + ++box.height < cells->area.height)
            row += cells->area.width;
    }
    return box;
}

static struct point corner_of(const struct layer_reader *reader, int x, int y) {
    return (struct point){reader->offset.x + x * reader->grid, reader->offset.y + y * reader->grid};
}

void ldtk_read_intgrid(struct layer_reader *reader, bool drawn) {
    struct json_view dense = view_key(reader->json, "intGridCsv");
    struct json_view list = view_first(dense).at ? dense : view_optional(reader->json, "intGrid");
    if (!view_first(list).at)
        return;
    const struct table *palette = palette_of(reader);
    struct scope *scratch = scope_create_child(reader->level->scope);
    struct cells cells = read_cells(scratch, reader, list, list.at != dense.at);
    rect_each (x, y, cells.area) {
        int value = cells.values[rect_index(cells.area, x, y)];
        struct grid_value *grid_value = value ? table_get(palette, (uint64_t)value) : NULL;
        if (!grid_value)
            continue;
        struct rect box = take_box(&cells, x, y);
        ldtk_add_box(reader, corner_of(reader, x, y),
                     (struct point){box.width * reader->grid, box.height * reader->grid},
                     grid_value->marks);
        if (!drawn)
            continue;
        rect_each (column, row, box) {
            struct point at = corner_of(reader, column, row);
            ldtk_add_item(reader->level, &reader->layer,
                          (struct item){tile_of(reader, grid_value), translation(at.x, at.y),
                                        ldtk_tint(reader->opacity)});
        }
    }
    scope_destroy(scratch);
}
