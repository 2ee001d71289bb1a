/* The colours of a palette file: a picture, or a GIMP palette. */
#include "api/files/image.h"
#include "api/output/colors.h"
#include "api/scene/parts.h"

#include <stdlib.h>
#include <string.h>

/* Three numbers from 0 to 255; a name may follow. */
static bool read_entry(const char *line, pixel *color) {
    *color = PIXEL_BLACK;
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        long value = strtol(line, &end, 10);
        if (end == line || value < 0 || value > 255)
            return false;
        *color |= (pixel)value << (8 * i);
        line = end;
    }
    return true;
}

static void read_gimp(struct histogram *histogram, const struct file *file,
                      const struct cursor *path) {
    struct scope *scope = histogram->indices.scope;
    char *rest = scope_format(scope, "%.*s", (int)file->bytes.size, (const char *)file->bytes.data);
    if (!strstr(strsep(&rest, "\n"), "GIMP Palette"))
        fail_at(scope, ERROR_BAD_VALUE, cursor_place(path),
                "\"%s\" is neither an image nor a .gpl file, which starts with \"GIMP Palette\".",
                file->path);
    for (int number = 2; rest; number++) {
        char *line = strsep(&rest, "\n");
        line += strspn(line, " \t\r");
        pixel color = 0;
        if (read_entry(line, &color))
            histogram_add(histogram, &color, 1, 1);
        else if (*line && *line != '#' && line[strcspn(line, ": \t")] != ':')
            fail_at(scope, ERROR_BAD_VALUE, (struct place){.file = file->path, .line = number},
                    "A colour of a palette is red, green and blue from 0 to 255, as in \"58 127 "
                    "184\".");
    }
}

struct colors palette_read(const struct cursor *path) {
    const struct document *document = path->document;
    const struct file *file =
        bundle_open(document->files, json_string_value(path->value), cursor_place(path));
    struct histogram histogram = {.indices = {.scope = document->scope}};
    if (is_image(file->bytes)) {
        const struct image *image = cursor_image(path);
        histogram_add(&histogram, image->pixels, rect_area(image_rect(image)), 1);
    } else {
        read_gimp(&histogram, file, path);
    }
    if (!histogram.entries.count || histogram.entries.count > MOST_PALETTE_COLORS)
        fail_at(document->scope, ERROR_BAD_VALUE, cursor_place(path),
                "A palette has from 1 to %d colours, and \"%s\" has %zu.", MOST_PALETTE_COLORS,
                file->path, histogram.entries.count);
    return histogram_reduce(&histogram, SIZE_MAX);
}
