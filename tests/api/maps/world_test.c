#include "api/scene/read.h"
#include "tests/support/frames.h"

#include <stdlib.h>

#define FORMAT(...) scope_format(test_scope(), __VA_ARGS__)
#define TILESET "name='set' tilewidth='8' tileheight='8'><image source='set.png'/></tileset>"
#define WATER "'water':{'where':{'colors':['#2060c0']}}"

enum {
    SIDE = 8, /* cells in the whole world */
    CELL = 8,
    LAND = 0,
    SEA = 1
};

static const pixel red = 0xff0000ffU, green = 0xff00ff00U;
static int cells[SIDE][SIDE];

static void add_art(void) {
    struct image *set = test_image(2 * CELL, CELL, rgba(60, 160, 40, 255));
    test_fill(set, (struct rect){CELL, 0, CELL, CELL}, rgba(0x20, 0x60, 0xc0, 255));
    test_add_image("set.png", set);
    test_add_text("set.tsx", "<tileset " TILESET);
}

static void add_map(const char *name, struct rect area, int first_gid, bool embeds) {
    struct text data = {test_scope()};
    rect_each (x, y, area)
        text_add(&data, "%s%d", data.size ? "," : "", first_gid + cells[y][x]);
    test_add_text(name,
                  "<map width='%d' height='%d' tilewidth='8' tileheight='8'><tileset firstgid='%d' "
                  "%s<layer name='Ground'><data encoding='csv'>%s</data></layer></map>",
                  area.width, area.height, first_gid, embeds ? TILESET : "source='set.tsx'/>",
                  data.data);
}

static const char *level(struct rect area) {
    struct text tiles = {test_scope()};
    /* One column more, of land, which the level's edge must cut off. */
    rect_each (x, y, ((struct rect){0, 0, area.width + 1, area.height}))
        text_add(&tiles, "%s{'px':[%d,%d],'src':[%d,0]}", tiles.size ? "," : "", x * CELL, y * CELL,
                 x < area.width ? cells[area.y + y][area.x + x] * CELL : LAND);
    return FORMAT("{'identifier':'L','worldX':%d,'worldY':%d,'pxWid':%d,'pxHei':%d,"
                  "'layerInstances':[{'__identifier':'Ground','__gridSize':8,'__tilesetDefUid':1,"
                  "'gridTiles':[%s]}]}",
                  area.x * CELL - 100, area.y * CELL, area.width * CELL, area.height * CELL,
                  tiles.data);
}

static void add_project(const char *keys) {
    test_add_text("w.ldtk",
                  "{'jsonVersion':'1.5.3','defs':{'tilesets':[{'uid':1,'relPath':'set.png',"
                  "'tileGridSize':8}]},%s}",
                  keys);
}

static const struct image *still(const char *file) {
    return test_render_still("{'tilemap':{'file':'%s','level':'*','view':'top'}," WATER "}", file);
}

static const struct map *read_map(const char *file) {
    struct request request = test_request("{'tilemap':'%s','water':false}", file);
    return scene_read(test_scope(), test_catalog(), &request)->map;
}

START_TEST(a_map_that_is_cut_up_gives_the_same_picture) {
    unsigned seed = (unsigned)_i + 1;
    rect_each (x, y, ((struct rect){0, 0, SIDE, SIDE}))
        cells[y][x] = rand_r(&seed) % 4 ? SEA : LAND;
    int x = 1 + rand_r(&seed) % (SIDE - 1), y = 1 + rand_r(&seed) % (SIDE - 1);
    const struct rect parts[] = {
        {x, y, SIDE - x, SIDE - y}, {0, y, x, SIDE - y}, {x, 0, SIDE - x, y}, {0, 0, x, y}};
    struct text listed = {test_scope()}, levels = {test_scope()};
    for (int i = 0; i < 4; i++) {
        const char *name = FORMAT("m_%d_%d.tmx", parts[i].x - 3, parts[i].y);
        add_map(name, parts[i], 1 + i * 7, _i % 2);
        text_add(&listed, "%s{'fileName':'%s','x':%d,'y':%d}", i ? "," : "", name,
                 parts[i].x * CELL - 50, parts[i].y * CELL);
        text_add(&levels, "%s%s", i ? "," : "", level(parts[i]));
    }
    add_map("whole.tmx", (struct rect){0, 0, SIDE, SIDE}, 1, false);
    test_add_text("listed.world", "{'maps':[%s]}", listed.data);
    test_add_text("matched.world", "{'patterns':[{'regexp':'m_(-?\\\\d+)_(\\\\d+)',"
                                   "'multiplierX':8,'multiplierY':8,'offsetY':5}]}");
    add_project(FORMAT("'worldLayout':'GridVania','levels':[%s]", levels.data));
    const struct image *whole = still("whole.tmx");
    assert_same_image(still("listed.world"), whole);
    assert_same_image(still("matched.world"), whole);
    assert_same_image(still("w.ldtk"), whole);

    const struct map *map = read_map("listed.world");
    ck_assert_uint_eq(map->layers.count, 1);
    const struct tile *tiles[2] = {0};
    vector_each (item, &map->layers.items->items) {
        const struct tile **tile = &tiles[item->tile->id - 1];
        ck_assert(!*tile || *tile == item->tile);
        *tile = item->tile;
    }
}
END_TEST

START_TEST(a_gap_is_clear_and_makes_no_shore) {
    rect_each (x, y, ((struct rect){0, 0, SIDE, SIDE}))
        cells[y][x] = SEA;
    add_map("sea.tmx", (struct rect){0, 0, SIDE, SIDE}, 1, false);
    test_add_text("w.world", "{'maps':[{'fileName':'sea.tmx'},{'fileName':'sea.tmx','x':100}]}");
    test_only_effects("foam tint");
    const struct image *world = still("w.world");
    ck_assert_int_eq(alpha_of(*image_at(world, 80, 30)), 0);
    test_only_effects("foam tint");
    const struct image *alone = still("sea.tmx");
    assert_same_image(test_crop(world, image_rect(alone)), alone);
}
END_TEST

#define PLAIN(color, keys)                                                                         \
    "{'identifier':'L','pxWid':8,'pxHei':6,'__bgColor':'" color "'," keys "'layerInstances':[]}"
#define RED PLAIN("#ff0000", "")
#define GREEN(keys) PLAIN("#00ff00", keys)
#define WORLDS                                                                                     \
    "'worlds':[{'identifier':'A','levels':[" RED "]},{'identifier':'B','levels':[" GREEN("") "]}]"

static const struct {
    const char *keys, *level;
    int x, y; /* of the green level */
} layouts[] = {
    {"'worldLayout':'LinearHorizontal','levels':[" RED "," GREEN("'worldX':-1,") "]", "*", 8, 0},
    {"'worldLayout':'LinearVertical','levels':[" RED "," GREEN("") "]", "*", 0, 6},
    {"'worldLayout':'Free','levels':[" RED "," GREEN("'worldX':20,'worldY':3,") "]", "*", 20, 3},
    {"'worldLayout':'Free','levels':[" GREEN("'worldDepth':1,") "," RED "]", "*", 0, 128},
    {WORLDS, "*", 0, 128},
    {WORLDS, "b/*", 0, 0},
};

START_TEST(levels_lie_as_their_layout_says) {
    add_project(layouts[_i].keys);
    const struct image *world = test_render_still(
        "{'tilemap':{'file':'w.ldtk','level':'%s'},'water':false}", layouts[_i].level);
    struct rect found = test_bounds_of(world, green);
    ck_assert_mem_eq(&found, (&(struct rect){layouts[_i].x, layouts[_i].y, 8, 6}), sizeof found);
    ck_assert_uint_eq(rect_area(test_bounds_of(world, red)), *layouts[_i].level == '*' ? 48 : 0);
}
END_TEST

START_TEST(art_is_cut_at_the_edge_of_its_level) {
    add_project("'worldLayout':'Free','levels':[" GREEN("'worldX':8,") "," PLAIN(
        "#ff0000", "'bgRelPath':'set.png',") "]");
    const struct image *world =
        test_render_still("{'tilemap':{'file':'w.ldtk','level':'*'},'water':false}");
    ck_assert_uint_eq(rect_area(test_bounds_of(world, green)), 48);
    ck_assert_uint_eq(rect_area(test_bounds_of(world, red)), 0);
}
END_TEST

static const char *const refusals[][2] = {
    {"{'maps':[]}", "has no maps"},
    {"{'maps':[{'x':1}]}", "no \"fileName\""},
    {"{'maps':[{'fileName':'gone.tmx'}]}", "gone.tmx"},
    {"{'maps':[{'fileName':'a.tmx'},{'fileName':'a.tmx','x':90000}]}", "world is 90008x8 pixels"},
    {"{'patterns':[{'regexp':'(a'}]}", "missing closing parenthesis"},
    {"{'patterns':[{'regexp':'(a)'}]}", "two groups"},
    {"{'patterns':[{'regexp':'(x)(y)'}]}", "No map beside"},
};

START_TEST(a_bad_world_is_refused_with_the_cause) {
    add_map("a.tmx", (struct rect){0, 0, 1, 1}, 1, false);
    test_add_text("w.world", "%s", refusals[_i][0]);
    struct error error = test_render_error("{'tilemap':'w.world'}");
    assert_contains(error.detail, refusals[_i][1]);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("worlds");
    TCase *tests = tcase_create("worlds");
    tcase_add_checked_fixture(tests, add_art, NULL);
    tcase_add_loop_test(tests, a_map_that_is_cut_up_gives_the_same_picture, 0, 4);
    tcase_add_test(tests, a_gap_is_clear_and_makes_no_shore);
    tcase_add_loop_test(tests, levels_lie_as_their_layout_says, 0, COUNT(layouts));
    tcase_add_test(tests, art_is_cut_at_the_edge_of_its_level);
    tcase_add_loop_test(tests, a_bad_world_is_refused_with_the_cause, 0, COUNT(refusals));
    suite_add_tcase(suite, tests);
    return suite;
}
