/* IntGrid layers: shapes that can select water, and plain colours where there are no tiles. */
#include "api/maps/ldtk/reader.h"
#include "render/base/limits.h"

struct swatch {
    struct marks marks;
    pixel color;
    const struct tile *tile; /* made when it is first drawn */
};

struct cells {
    int *values; /* 0 is empty */
    struct rect area;
};

/* The swatches of the layer's definition, by value. */
static const struct table *palette_of(const struct sheet *sheet) {
    struct project *project = sheet->level->project;
    struct scope *scope = project->scope;
    struct table *palette = table_get(&project->palettes, (uintptr_t)sheet->definition.at);
    if (palette)
        return palette;
    palette = scope_copy(scope, &(struct table){.scope = scope}, sizeof *palette);
    int position = 0; /* is the value in old versions */
    ldtk_each (json, project, skim_key(sheet->definition, "intGridValues")) {
        int value = floor_int(ldtk_number(json, "value", ++position));
        const char *number = scope_format(scope, "%d", value);
        struct swatch *swatch = NEW(scope, struct swatch, 1);
        swatch->color = ldtk_color(scope, skim_key(json, "color"), PIXEL_BLACK);
        vector_push(
            scope, &swatch->marks,
            {MARK_INTGRID, skim_string(scope, skim_optional(json, "identifier"), number), number});
        table_set(palette, (uint64_t)value, swatch);
    }
    table_set(&project->palettes, (uintptr_t)sheet->definition.at, palette);
    return palette;
}

/* `list` has every cell, or in old versions the filled ones with their values counted from 0. */
static struct cells read_cells(struct scope *scope, const struct sheet *sheet, struct skim list,
                               bool sparse) {
    struct rect area = {0, 0, ldtk_length(scope, sheet->json, "__cWid"),
                        ldtk_length(scope, sheet->json, "__cHei")};
    size_t count = rect_area(area), next = 0;
    limit_check(scope, LIMIT_TILES, sheet->level->cells += (double)count,
                sheet->level->project->place);
    int *values = NEW(scope, int, count);
    skim_each (cell, list) {
        size_t index = sparse ? (size_t)floor_int(ldtk_number(cell, "coordId", -1)) : next++;
        if (index < count)
            values[index] =
                floor_int(sparse ? ldtk_number(cell, "v", -1) + 1 : skim_number(cell, 0));
    }
    if (!sparse && next != count)
        fail_at(scope, ERROR_BAD_MAP, skim_place(list),
                "The layer \"%s\" is %dx%d cells, but holds %zu values. Save the project from "
                "LDtk again.",
                sheet->layer.name, area.width, area.height, next);
    return (struct cells){values, area};
}

static const struct tile *tile_of(const struct sheet *sheet, struct swatch *swatch) {
    struct project *project = sheet->level->project;
    if (!swatch->tile) {
        struct image *image = ldtk_image(project, project->scope, sheet->grid, sheet->grid);
        for (size_t i = 0; i < rect_area(image_rect(image)); i++)
            image->pixels[i] = swatch->color;
        swatch->tile = tile_create(project->scope, image, image_rect(image));
    }
    return swatch->tile;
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

static struct point corner_of(const struct sheet *sheet, int x, int y) {
    return (struct point){sheet->offset.x + x * sheet->grid, sheet->offset.y + y * sheet->grid};
}

void ldtk_read_intgrid(struct sheet *sheet, bool drawn) {
    struct skim dense = skim_key(sheet->json, "intGridCsv");
    struct skim list = skim_first(dense).at ? dense : skim_optional(sheet->json, "intGrid");
    if (!skim_first(list).at)
        return;
    const struct table *palette = palette_of(sheet);
    struct scope *scratch = scope_create_child(sheet->level->scope);
    struct cells cells = read_cells(scratch, sheet, list, list.at != dense.at);
    rect_each (x, y, cells.area) {
        int value = cells.values[rect_index(cells.area, x, y)];
        struct swatch *swatch = value ? table_get(palette, (uint64_t)value) : NULL;
        if (!swatch)
            continue;
        struct rect box = take_box(&cells, x, y);
        ldtk_add_box(sheet, corner_of(sheet, x, y),
                     (struct point){box.width * sheet->grid, box.height * sheet->grid},
                     swatch->marks);
        if (!drawn)
            continue;
        rect_each (column, row, box) {
            struct point at = corner_of(sheet, column, row);
            ldtk_add_item(sheet->level, &sheet->layer,
                          (struct item){tile_of(sheet, swatch), translation(at.x, at.y),
                                        ldtk_tint(sheet->opacity)});
        }
    }
    scope_destroy(scratch);
}
