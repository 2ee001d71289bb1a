#include "api/sketch/canvas.h"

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
    [INK_WATER] = {RGB(0x3a7fb8)},     [INK_SHADOW] = {0x58401c14},
};

pixel ink_color(char ink) {
    return palette[(uint8_t)ink].color;
}

char ink_shaded(char ink) {
    if (palette[(uint8_t)ink].shaded)
        return palette[(uint8_t)ink].shaded;
    return ink;
}

struct canvas canvas_create(struct scope *scope, int width, int height) {
    return (struct canvas){width, height, NEW(scope, char, (size_t)width *(size_t)height)};
}

void canvas_fill(struct canvas *canvas, struct rect rect, char ink) {
    rect = rect_intersect(rect, canvas_rect(canvas));
    for (int y = rect.y; y < rect.y + rect.height; y++)
        memset(canvas->inks + rect_index(canvas_rect(canvas), rect.x, y), ink, (size_t)rect.width);
}

void canvas_stamp(struct canvas *canvas, const struct canvas *picture, int x, int y) {
    for (int v = 0; v < picture->height; v++)
        for (int u = 0; u < picture->width; u++)
            if (canvas_get(picture, u, v))
                canvas_put(canvas, x + u, y + v, canvas_get(picture, u, v));
}

/* No ink if most of the square has none. */
static char commonest_ink(const struct canvas *canvas, int left, int top, int side) {
    uint8_t counts[COUNT(palette)] = {0}, best = 0;
    for (int y = top; y < top + side; y++)
        for (int x = left; x < left + side; x++) {
            uint8_t ink = (uint8_t)canvas_get(canvas, x, y);
            counts[ink]++;
            if (ink && (!best || counts[ink] > counts[best]))
                best = ink;
        }
    return (char)(counts[0] > side * side - side ? 0 : best);
}

struct canvas canvas_shrink(struct scope *scope, const struct canvas *canvas, int divisor) {
    if (divisor == 1)
        return *canvas;
    struct canvas small =
        canvas_create(scope, divide_up(canvas->width, divisor), divide_up(canvas->height, divisor));
    for (int y = 0; y < small.height; y++)
        for (int x = 0; x < small.width; x++)
            canvas_put(&small, x, y, commonest_ink(canvas, x * divisor, y * divisor, divisor));
    return small;
}

struct canvas canvas_outline(struct scope *scope, const struct canvas *canvas) {
    static const int steps[][2] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    struct canvas lined = canvas_create(scope, canvas->width + 2, canvas->height + 2);
    for (size_t i = 0; i < COUNT(steps); i++)
        for (int y = 0; y < canvas->height; y++)
            for (int x = 0; x < canvas->width; x++)
                if (canvas_get(canvas, x, y))
                    canvas_put(&lined, x + 1 + steps[i][0], y + 1 + steps[i][1],
                               palette[(uint8_t)canvas_get(canvas, x, y)].outline);
    canvas_stamp(&lined, canvas, 1, 1);
    return lined;
}

struct image *canvas_image(struct scope *scope, const struct canvas *canvas) {
    struct image *image = image_create(scope, canvas->width, canvas->height);
    for (size_t i = 0, area = rect_area(canvas_rect(canvas)); i < area; i++)
        if (canvas->inks[i])
            image->pixels[i] = ink_color(canvas->inks[i]);
    return image;
}

/* Reads one grid and steps `text` past it. */
static struct canvas read_grid(struct scope *scope, const char **text) {
    int width = 0, height = 0;
    for (const char *line = *text; *line && *line != '\n'; line = strchr(line, '\n') + 1, height++)
        width = max_int(width, (int)strcspn(line, "\n"));
    struct canvas canvas = canvas_create(scope, width, height);
    for (int y = 0; y < height; y++, ++*text)
        for (int x = 0; **text != '\n'; x++, ++*text)
            if (**text != '.')
                canvas_put(&canvas, x, y, **text);
    *text += strspn(*text, "\n");
    return canvas;
}

struct canvases canvases_load(struct scope *scope, const char *name, int divisor) {
    const char *text = embedded_find(scope_format(scope, "api/sketch/art/%s.txt", name))->data;
    struct canvases pictures = {0};
    while (*text) {
        struct canvas picture = read_grid(scope, &text);
        vector_push(scope, &pictures, canvas_shrink(scope, &picture, divisor));
    }
    return pictures;
}
