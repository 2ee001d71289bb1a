/* Pages, read through their index as shaders/targets/shared/pages.glsl reads them. */
#include "api/export/pages.h"
#include "api/files/image.h"
#include "api/scene/read.h"
#include "render/base/random.h"
#include "tests/support/frames.h"

enum {
    REACH = 128,
    MOVING = 1 << 23
};

struct loaded {
    const struct prepared_scene *prepared;
    struct pages pages;
    VECTOR(const struct image *) layers;
};

static struct loaded load(struct request request) {
    struct scope *scope = test_scope();
    struct loaded loaded = {scene_prepare(scope, scene_read(scope, test_catalog(), &request))};
    loaded.pages = pages_cut(scope, loaded.prepared, 2048);
    vector_each (page, &loaded.pages.list) /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
        vector_push(scope, &loaded.layers,
                    image_decode(scope, &(struct file){"page", pieces_join(scope, page->png)}));
    return loaded;
}

static int entry_at(const struct pages *pages, int at) {
    return (int)(*image_at(pages->index, at & 2047, at >> 11) & 0xffffff);
}

/* `x` and `y` are in the window. */
static pixel decode(const struct loaded *loaded, int plane, int frame, int x, int y) {
    const struct pages *pages = &loaded->pages;
    int entry = entry_at(
        pages,
        (pages->numbers[plane] * pages->grid.height + (y >> 4)) * pages->grid.width + (x >> 4));
    if (entry >= MOVING)
        entry = entry_at(pages, entry - MOVING + frame);
    if (!loaded->layers.items || (size_t)entry >> 12 >= loaded->layers.count)
        abort();
    return *image_at(loaded->layers.items[entry >> 12], (entry & 63) * 16 + (x & 15),
                     (entry >> 6 & 63) * 16 + (y & 15));
}

/* Painted afresh all over, so that it does not rest on the blocks that were found to move. */
static struct pictures paint_frame(struct scope *scope, const struct prepared_scene *prepared,
                                   int frame) {
    struct prepared_scene everywhere = *prepared;
    everywhere.live = blocks_create(scope, prepared->window);
    blocks_mark(&everywhere.live, prepared->window);
    everywhere.live_planes[PLANE_REFLECTIONS] = everywhere.live_planes[PLANE_SCENERY] =
        everywhere.live;
    struct pictures pictures = pictures_still(scope, prepared, prepared->window);
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        if (prepared->planes[plane])
            pictures.planes[EXPORT_FIRST_PLANE + plane] = scope_copy(
                scope, prepared->planes[plane], rect_area(pictures.rect) * sizeof(pixel));
    const struct frame_state state = frame_state_create(scope, prepared, frame);
    for (int row = 0; row < everywhere.live.grid.height; row++)
        pictures_paint_live(&everywhere, &state, &pictures, row);
    return pictures;
}

static void check_pixel(const struct loaded *loaded, const struct pictures *truth, int plane,
                        int frame, int x, int y) {
    if (loaded->pages.numbers[plane] < 0 || x < 0 || y < 0 || x >= truth->rect.width ||
        y >= truth->rect.height)
        return;
    const pixel *pixels = truth->planes[plane];
    if (decode(loaded, plane, frame, x, y) !=
        (pixels ? pixels[y * truth->rect.width + x] : picture_blank(plane)))
        ck_abort_msg("%s differs at %d, %d in frame %d", picture_name(plane), x, y, frame);
}

static bool covers(const struct rects *rects, int x, int y) {
    vector_each (rect, rects)
        if (rect_area(rect_intersect(*rect, (struct rect){x, y, 1, 1})))
            return true;
    return false;
}

/* The export's own planes hold everywhere, and the others as far as an effect may read. */
static void check_frame(const struct loaded *loaded, int frame) {
    struct scope *scope = scope_create_child(test_scope());
    const struct pictures truth = paint_frame(scope, loaded->prepared, frame);
    const struct rect all = {0, 0, truth.rect.width, truth.rect.height};
    rect_each (x, y, all) {
        for (int plane = 0; plane < EXPORT_FIRST_PLANE; plane++)
            check_pixel(loaded, &truth, plane, frame, x, y);
        if (truth.planes[EXPORT_OVER][rect_index(all, x, y)] && !covers(&loaded->pages.over, x, y))
            ck_abort_msg("the cover at %d, %d is not drawn", x, y);
        if (!truth.planes[EXPORT_MASK][rect_index(all, x, y)])
            continue;
        if (!covers(&loaded->pages.bodies[0], x, y))
            ck_abort_msg("the water at %d, %d is not drawn", x, y);
        uint32_t dice = random_at((uint32_t)frame, x, y);
        for (int plane = EXPORT_FIRST_PLANE; plane < EXPORT_PLANE_COUNT; plane++) {
            check_pixel(loaded, &truth, plane, frame, x, y);
            check_pixel(loaded, &truth, plane, frame, x + ((int)(dice % 3) - 1) * REACH,
                        y + ((int)(dice / 3 % 3) - 1) * REACH);
        }
        check_pixel(loaded, &truth, EXPORT_FIRST_PLANE + PLANE_SCENERY, frame, x,
                    (int)(dice % (uint32_t)(y + 1)));
    }
    scope_destroy(scope);
}

static int count_pages(const struct loaded *loaded, const char *plane) {
    int count = 0;
    vector_each (page, &loaded->pages.list)
        count += strcmp(page_plane(page), plane) == 0;
    return count;
}

START_TEST(a_random_level_comes_back_in_every_frame) {
    static const char *const styles[] = {"pixel", "river", "side", "toon"};
    uint32_t seed = (uint32_t)_i;
    int width = _i % 3 == 0 ? 50 : 5, height = _i % 3 == 1 ? 50 : 4;
    struct text rows = {.scope = test_scope()};
    for (int y = 0; y < height; y++) {
        text_add(&rows, "%s'%s", y ? ", " : "", y ? ".." : "T~");
        for (int x = 0; x < width; x++)
            text_add(&rows, "%c",
                     (x + y) % 25 > 8 ? ".....T"[random_at(seed, x, y) % 6]
                                      : "~~~~~.T=l"[random_at(seed, x, y) % 9]);
        text_add(&rows, "'");
    }
    struct loaded loaded = load(test_request(
        "{'tilemap': {'rows': [%s], 'tile_size': %d}, 'water': {'style': '%s'},"
        " 'sprites': [{'image': 'tarn:duck', 'path': [[20, 20], [90, 60]], 'speed': 70}],"
        " 'output': {'frames': 4, 'fps': 2}}",
        text_string(&rows), 21 + _i, styles[_i % COUNT(styles)]));
    ck_assert_int_eq(count_pages(&loaded, "map"), _i % 3 == 2 ? 1 : 2);
    for (int frame = 0; frame < 4; frame++)
        check_frame(&loaded, frame);
}
END_TEST

/* A tile shows each of its pictures for several frames, and the first is not painted again. */
START_TEST(animated_tiles_come_back_in_every_frame) {
    struct image *tiles = test_image(48, 16, rgba(40, 90, 200, 255));
    test_fill(tiles, (struct rect){16, 0, 32, 16}, rgba(60, 160, 60, 255));
    test_fill(tiles, (struct rect){36, 4, 8, 8}, rgba(250, 250, 0, 255));
    test_add_image("tiles.png", tiles);
    test_add_text("map.tmx",
                  "<map width='3' height='1' tilewidth='16' tileheight='16'><tileset firstgid='1' "
                  "tilewidth='16' tileheight='16'><image source='tiles.png'/><tile id='1'>"
                  "<animation><frame tileid='1' duration='300'/><frame tileid='2' duration='300'/>"
                  "<frame tileid='1' duration='300'/></animation></tile></tileset>"
                  "<layer><data encoding='csv'>1,2,2</data></layer></map>");
    struct loaded loaded =
        load(test_request("{'tilemap': 'map.tmx', 'water': {'where': {'rect': "
                          "[0, 0, 24, 16]}}, 'output': {'frames': 9, 'fps': 10}}"));
    ck_assert_uint_ne(decode(&loaded, EXPORT_MAP, 2, 40, 8), decode(&loaded, EXPORT_MAP, 5, 40, 8));
    for (int frame = 0; frame < 9; frame++)
        check_frame(&loaded, frame);
}
END_TEST

START_TEST(a_dry_page_has_only_the_demos_map) {
    struct loaded loaded = load(
        test_request("{'tilemap': {'rows': ['~~%s'], 'tile_size': 64}, 'output': {'frames': 1}}",
                     ".............................................."));
    ck_assert_int_eq(count_pages(&loaded, "map"), 3);
    ck_assert_int_eq(count_pages(&loaded, "mask"), 1);
    vector_each (page, &loaded.pages.list)
        ck_assert_msg(page->x == 0 || strcmp(page_plane(page), "map") == 0, "%s", page_plane(page));
    check_frame(&loaded, 0);
}
END_TEST

static void cut_with_one_page_less(struct scope *scope, void *context) {
    const struct loaded *loaded = context;
    pages_cut(scope, loaded->prepared, (int)loaded->pages.list.count - 1);
}

START_TEST(more_pages_than_the_target_holds_are_refused) {
    struct loaded loaded = load(test_request("{'tilemap': {'rows': ['.~']}}"));
    pages_cut(test_scope(), loaded.prepared, (int)loaded.pages.list.count);
    assert_contains(test_failure(cut_with_one_page_less, &loaded).detail,
                    scope_format(test_scope(), "more than %zu pages", loaded.pages.list.count - 1));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("pages");
    tcase_add_loop_test(tests, a_random_level_comes_back_in_every_frame, 0, 8);
    tcase_add_test(tests, animated_tiles_come_back_in_every_frame);
    tcase_add_test(tests, a_dry_page_has_only_the_demos_map);
    tcase_add_test(tests, more_pages_than_the_target_holds_are_refused);
    Suite *suite = suite_create("export pages");
    suite_add_tcase(suite, tests);
    return suite;
}
