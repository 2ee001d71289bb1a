#include "api/sketch/drawing.h"

#include "render/base/embedded.h"

#include <string.h>

#define RGB(hex) (PIXEL_BLACK | (hex) >> 16 | ((hex)&0xff00) | ((hex)&0xff) << 16)

/* Shadows lean to blue and violet, lights to yellow. */
static const struct {
    pixel color;
    char outline, shaded;
} palette[128] = {
    ['1'] = {RGB(0x1c3f44), 'K'},      ['2'] = {RGB(0x25594b), '1'},
    ['3'] = {RGB(0x34774d), '1'},      ['4'] = {RGB(0x509b4c), '1'},
    ['5'] = {RGB(0x80bf53), '2'},      ['6'] = {RGB(0xbbdf6f), '2'},
    ['7'] = {RGB(0x2c7360), '1'},      ['8'] = {RGB(0x48986a), '1'},
    ['a'] = {RGB(0x4c9055), '1'},      ['b'] = {RGB(0x69ab57), '2', 'a'},
    ['c'] = {RGB(0x7bb85a), '2', 'a'}, ['d'] = {RGB(0x8fc560), '2', 'a'},
    ['e'] = {RGB(0xb3d975), '2', 'a'}, ['f'] = {RGB(0x3d2a38), 'K'},
    ['g'] = {RGB(0x613d3d), 'f'},      ['h'] = {RGB(0x895741), 'f'},
    ['i'] = {RGB(0xb07c4e), 'f'},      ['j'] = {RGB(0xd3a468), 'g'},
    ['k'] = {RGB(0xb8966c), 'g'},      ['l'] = {RGB(0xd8ba82), 'g'},
    ['m'] = {RGB(0xe9d29a), 'g', 'l'}, ['n'] = {RGB(0xf5e6b8), 'g', 'l'},
    ['p'] = {RGB(0x41445e), 'K'},      ['q'] = {RGB(0x5f667e), 'K'},
    ['r'] = {RGB(0x828a9b), 'K'},      ['s'] = {RGB(0xa6abb2), 'p', 'r'},
    ['t'] = {RGB(0xd0d0c8), 'p', 'r'}, ['u'] = {RGB(0x743242), 'f'},
    ['v'] = {RGB(0xac4740), 'f'},      ['w'] = {RGB(0xda7240), 'u'},
    ['x'] = {RGB(0xf1a34c), 'u'},      ['y'] = {RGB(0xfbd96e), 'u'},
    ['K'] = {RGB(0x1f2338), 'K'},      ['W'] = {RGB(0xfdf9ec), 'p'},
    ['P'] = {RGB(0xf29db4), 'u'},      ['V'] = {RGB(0x9088e0), 'p'},
    ['D'] = {RGB(0x3a7fb8)},           ['E'] = {RGB(0x4f9bcf)},
    ['F'] = {RGB(0x7cc0e4)},           [INK_WATER] = {RGB(0x3a7fb8)},
    [INK_SHADOW] = {0x58401c14},
};

pixel ink_color(char ink) {
    return palette[(uint8_t)ink].color;
}

char ink_shaded(char ink) {
    if (palette[(uint8_t)ink].shaded)
        return palette[(uint8_t)ink].shaded;
    return ink;
}

struct drawing drawing_create(struct scope *scope, int width, int height) {
    return (struct drawing){width, height, NEW(scope, char, (size_t)width *(size_t)height)};
}

void drawing_fill(struct drawing *drawing, struct rect rect, char ink) {
    rect = rect_intersect(rect, drawing_rect(drawing));
    for (int y = rect.y; y < rect.y + rect.height; y++)
        memset(drawing->inks + rect_index(drawing_rect(drawing), rect.x, y), ink,
               (size_t)rect.width);
}

void drawing_stamp(struct drawing *drawing, const struct drawing *picture, int x, int y) {
    rect_each (u, v, drawing_rect(picture))
        if (drawing_get(picture, u, v))
            drawing_put(drawing, x + u, y + v, drawing_get(picture, u, v));
}

/* No ink if most of the square has none. */
static char commonest_ink(const struct drawing *drawing, int left, int top, int side) {
    uint8_t counts[COUNT(palette)] = {0}, best = 0;
    for (int y = top; y < top + side; y++)
        for (int x = left; x < left + side; x++) {
            uint8_t ink = (uint8_t)drawing_get(drawing, x, y);
            counts[ink]++;
            if (ink && (!best || counts[ink] > counts[best]))
                best = ink;
        }
    return (char)(counts[0] > side * side - side ? 0 : best);
}

struct drawing drawing_shrink(struct scope *scope, const struct drawing *drawing, int divisor) {
    if (divisor == 1)
        return *drawing;
    struct drawing small = drawing_create(scope, divide_up(drawing->width, divisor),
                                          divide_up(drawing->height, divisor));
    rect_each (x, y, drawing_rect(&small))
        drawing_put(&small, x, y, commonest_ink(drawing, x * divisor, y * divisor, divisor));
    return small;
}

struct drawing drawing_outline(struct scope *scope, const struct drawing *drawing) {
    static const int steps[][2] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    struct drawing lined = drawing_create(scope, drawing->width + 2, drawing->height + 2);
    for (size_t i = 0; i < COUNT(steps); i++)
        rect_each (x, y, drawing_rect(drawing))
            if (drawing_get(drawing, x, y))
                drawing_put(&lined, x + 1 + steps[i][0], y + 1 + steps[i][1],
                            palette[(uint8_t)drawing_get(drawing, x, y)].outline);
    drawing_stamp(&lined, drawing, 1, 1);
    return lined;
}

struct image *drawing_image(struct scope *scope, const struct drawing *drawing) {
    struct image *image = image_create(scope, drawing->width, drawing->height);
    for (size_t i = 0, area = rect_area(drawing_rect(drawing)); i < area; i++)
        if (drawing->inks[i])
            image->pixels[i] = ink_color(drawing->inks[i]);
    return image;
}

/* Reads one grid and steps `text` past it. */
static struct drawing read_grid(struct scope *scope, const char **text) {
    int width = 0, height = 0;
    for (const char *line = *text; *line && *line != '\n'; line = strchr(line, '\n') + 1, height++)
        width = max_int(width, (int)strcspn(line, "\n"));
    struct drawing drawing = drawing_create(scope, width, height);
    for (int y = 0; y < height; y++, ++*text)
        for (int x = 0; **text != '\n'; x++, ++*text)
            if (**text != '.')
                drawing_put(&drawing, x, y, **text);
    *text += strspn(*text, "\n");
    return drawing;
}

struct drawings drawings_load(struct scope *scope, const char *name, int divisor) {
    const char *text = embedded_find(scope_format(scope, "api/sketch/art/%s.txt", name))->data;
    struct drawings pictures = {0};
    while (*text) {
        struct drawing picture = read_grid(scope, &text);
        vector_push(scope, &pictures, drawing_shrink(scope, &picture, divisor));
    }
    return pictures;
}
