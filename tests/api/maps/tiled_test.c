#include "api/maps/read.h"

#include "api/files/bytes.h"
#include "render/base/random.h"
#include "render/base/text.h"
#include "render/paint/modes.h"
#include "tests/support/frames.h"
#include "tests/support/png_file.h"

#include <nettle/base64.h>
#include <zlib.h>
#include <zstd.h>

#define FORMAT(...) scope_format(test_scope(), __VA_ARGS__)
#define MAP(attributes, body)                                                                      \
    "<map width='2' height='2' tilewidth='8' tileheight='4' " attributes                           \
    "><tileset firstgid='1' source='s.tsj'/>" body "</map>"
#define LAYER(attributes, csv) "<layer " attributes "><data encoding='csv'>" csv "</data></layer>"
#define OBJECT(attributes, body)                                                                   \
    "<objectgroup><object " attributes ">" body "</object></objectgroup>"
#define JSON_MAP(tileset, layers)                                                                  \
    "{'width':1,'height':1,'tilewidth':8,'tileheight':4,'tilesets':[{'firstgid':1," tileset        \
    "}],'layers':[" layers "]}"
#define SHEET "'tilewidth':8,'tileheight':4,'image':'t.png'"
#define CELL "{'type':'tilelayer','data':[1]}"
#define PICTURE(attributes) "<imagelayer " attributes "><image source='t.png'/></imagelayer>"
#define FIRST LAYER("", "1,0,0,0")
#define ISOMETRIC "orientation='isometric'"
#define HEXAGONAL "orientation='hexagonal' hexsidelength='2'"
#define OBLIQUE "orientation='oblique' skewx='-3' skewy='1'"
#define DRY "{'tilemap':'m.tmx','water':false}"

static void add(const char *map) {
    test_add_file("t.png", test_png_of_positions(16, 16));
    test_add_text("s.tsj", "{" SHEET "}");
    test_add_text("s.tsx",
                  "<tileset tilewidth='8' tileheight='4'><image source='t.png'/></tileset>");
    test_add_text("o.tj",
                  "{'tileset':{'firstgid':9,'source':'s.tsx'},'object':{'gid':10,'type':'boat'}}");
    test_add_text("m.tmx", "%s", map);
}

static const struct map *read_map(const char *text) {
    add(text);
    struct bundle *files = test_request(DRY).files;
    return map_read_level(test_scope(), files, bundle_open(files, "m.tmx", (struct place){0}),
                          &(struct level_choice){0});
}

static const struct image *draw(const char *text) {
    add(text);
    return test_render_still(DRY);
}

/* The size of the map, and where the first corner of its first tile lies. */
static const struct {
    const char *text;
    int width, height;
    double x, y;
} placements[] = {
    {MAP(ISOMETRIC, LAYER("", "0,1,0,0")), 16, 8, 8, 2},
    {MAP(ISOMETRIC, LAYER("", "0,1,1,0")), 16, 8, 0, 2},
    {MAP(ISOMETRIC, OBJECT("gid='1' x='8' y='4'", "")), 16, 8, 8, 2},
    {MAP("orientation='staggered'", LAYER("", "0,0,1,0")), 20, 6, 4, 2},
    {MAP("orientation='staggered' staggeraxis='x' staggerindex='even'", LAYER("", "1,1,0,0")), 12,
     10, 4, 0},
    {MAP(HEXAGONAL, LAYER("", "0,0,0,1")), 20, 7, 12, 3},
    {MAP(HEXAGONAL, LAYER("", "805306369,0,0,0")), 20, 7, 8, 4},
    {JSON_MAP(SHEET, CELL ",{'type':'imagelayer','image':'t.png'}"), 16, 16, 0, 0},
    {MAP("", FIRST PICTURE("offsetx='-2.5' offsety='-8'")), 19, 16, 3, 8},
    {MAP("", FIRST PICTURE("visible='0' offsetx='4'")), 20, 16, 0, 0},
    {MAP("", FIRST PICTURE("repeatx='1' offsetx='40'")), 16, 16, 0, 0},
    {MAP("", FIRST PICTURE("repeaty='1' offsety='40'")), 16, 8, 0, 0},
    {MAP("", LAYER("offsety='3'", "1,0,0,0") PICTURE("")), 16, 19, 0, 3},
    {MAP("", FIRST "<objectgroup offsetx='-30'/><group offsety='9'/>"), 16, 8, 0, 0},
    {MAP("orientation='hexagonal' hexsidelength='1'", LAYER("", "0,0,0,1")), 20, 5, 12, 1},
    {"<map orientation='hexagonal' width='1' height='2' tilewidth='8' tileheight='7' "
     "hexsidelength='3'><tileset firstgid='1' source='s.tsj'/>" LAYER("", "0,1") "</map>",
     12, 12, 4, 8},
    {MAP("orientation='hexagonal' hexsidelength='3' staggeraxis='x'", LAYER("", "0,1,0,0")), 12, 10,
     5, 2},
    {MAP(OBLIQUE, LAYER("", "0,1,0,0")), 22, 10, 11, 1},
    {MAP("infinite='1'",
         "<layer><data encoding='csv'><chunk x='-2' y='-17' width='1' height='1'>1</chunk><chunk "
         "x='99' y='0' width='1' height='1'>0</chunk></data></layer>"),
     128, 64, 112, 60},
    {MAP("", LAYER("parallaxx='0.5'", "0,1,0,0")), 16, 8, 8, 0},
    {MAP("", OBJECT("template='o.tj' x='1' y='6'", "")), 16, 8, 1, 2},
    {JSON_MAP(SHEET, "{'type':'tilelayer','data':[-2147483647.0]}"), 8, 4, 8, 0},
    {JSON_MAP(SHEET ",'tileoffset':{'x':1,'y':2}",
              "{'type':'group','offsetx':3,'layers':[" CELL "]}"),
     11, 4, 4, 2},
    {JSON_MAP(
         "'tilerendersize':'grid','fillmode':'preserve-aspect-fit','tiles':{'0':{'image':'t.png'}}",
         CELL),
     8, 4, 2, 0},
};

START_TEST(art_stands_where_tiled_puts_it) {
    const struct map *map = read_map(placements[_i].text);
    ck_assert_int_eq(map->width, placements[_i].width);
    ck_assert_int_eq(map->height, placements[_i].height);
    ck_assert_double_eq(map->layers.items[0].items.items[0].to_map.x, placements[_i].x);
    ck_assert_double_eq(map->layers.items[0].items.items[0].to_map.y, placements[_i].y);
}
END_TEST

static const struct {
    const char *text;
    int corner;
    struct point at;
} outlines[] = {
    {MAP(ISOMETRIC, OBJECT("x='4' width='4' height='8'", "")), 2, {8, 8}},
    {MAP(ISOMETRIC, OBJECT("width='4' height='4' rotation='90'", "")), 1, {6, 4}},
    {MAP(OBLIQUE, OBJECT("width='8' height='4'", "")), 2, {11, 5}},
    {MAP("", OBJECT("width='8' height='4'", "<capsule/>")), 16, {6, 4}},
    {JSON_MAP(SHEET, "{'type':'objectgroup','objects':[{'width':8,'height':4,'ellipse':true}]}"),
     16,
     {4, 4}},
    {JSON_MAP(SHEET, "{'type':'objectgroup','objects':[{'x':1,'polygon':[{'x':0,'y':0},{'x':2,'y':"
                     "0},{'x':1,'y':1.5}]}]}"),
     2,
     {2, 1.5}},
};

START_TEST(shapes_follow_the_grid) {
    struct point at =
        read_map(outlines[_i].text)->layers.items[0].shapes.items[0].corners[outlines[_i].corner];
    ck_assert_double_eq_tol(at.x, outlines[_i].at.x, 1e-9);
    ck_assert_double_eq_tol(at.y, outlines[_i].at.y, 1e-9);
}
END_TEST

static const struct {
    const char *text, *first_mark;
} marked[] = {
    {JSON_MAP(SHEET ",'tileproperties':{'0':{'wet':true}}", CELL), "wet=true"},
    {JSON_MAP(SHEET ",'terrains':[{'name':'Sea'}],'tiles':{'0':{'terrain':[-1 , 0, 0, 0]}}", CELL),
     "Sea?"},
    {JSON_MAP(SHEET ",'wangsets':[{'type':'corner','colors':[{'name':'Sea'}],'wangtiles':[{'tileid'"
                    ":0,'wangid':[0,1,0,1,0,1,0,1]}]}]",
              CELL),
     "Sea"},
    {JSON_MAP(SHEET, "{'type':'objectgroup','objects':[{'gid':1,'name':'','properties':[{'name':'"
                     "depth','value':0.1}]}]}"),
     "depth=0.1"},
    {JSON_MAP(SHEET, "{'type':'objectgroup','objects':[{'template':'o.tj'}]}"), "boat"},
};

START_TEST(json_old_and_new_has_marks) {
    const struct layer *layer = read_map(marked[_i].text)->layers.items;
    const struct mark *mark = layer->items.items[0].tile->marks.items;
    while (mark->kind == MARK_TILESET)
        mark++;
    ck_assert_str_eq(FORMAT("%s%s%s%s", mark->name, mark->value ? "=" : "",
                            mark->value ? mark->value : "", mark->partial ? "?" : ""),
                     marked[_i].first_mark);
    ck_assert_uint_eq(layer->marks.count, 0);
}
END_TEST

static const char *base64_of(const void *data, size_t size) {
    char *text = NEW(test_scope(), char, BASE64_ENCODE_RAW_LENGTH(size) + 1);
    base64_encode_raw(text, size, data);
    return text;
}

enum {
    SIDE = 16
};
static const char *const compressions[] = {NULL, "", "zlib", "gzip", "zstd"};

static const char *encode(const uint32_t *gids, size_t count, const char *compression) {
    struct text csv = {.scope = test_scope()};
    for (size_t i = 0; i < count; i++)
        text_add(&csv, "%s%u", i ? ",\n" : "", gids[i]);
    size_t size = count * sizeof *gids;
    if (!compression || !*compression)
        return compression ? base64_of(gids, size) : csv.data;
    uint8_t packed[2048];
    if (strcmp(compression, "zstd") == 0)
        return base64_of(packed, ZSTD_compress(packed, sizeof packed, gids, size, 1));
    z_stream stream = {.next_in = (uint8_t *)gids,
                       .avail_in = (uInt)size,
                       .next_out = packed,
                       .avail_out = sizeof packed};
    deflateInit2(&stream, 1, Z_DEFLATED, *compression == 'g' ? 31 : 15, 8, 0);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return base64_of(packed, stream.total_out);
}

/* Whole, or as two chunks of which the lower comes first. */
static const char *write_map(const char *orientation, const uint32_t *gids, const char *compression,
                             bool json, bool infinite) {
    struct text data = {.scope = test_scope()};
    for (int y = infinite * SIDE / 2; y >= 0; y -= SIDE / 2) {
        const char *cells = encode(gids + (size_t)y * SIDE, SIDE * SIDE >> infinite, compression);
        if (json)
            cells = FORMAT(compression ? "'data':'%s'" : "'data':[%s]", cells);
        if (infinite && json)
            cells = FORMAT("%s{'x':-16,'y':%d,'width':16,'height':8,%s}%s", y ? "'chunks':[" : "",
                           y - 32, cells, y ? "," : "]");
        else if (infinite)
            cells = FORMAT("<chunk x='-16' y='%d' width='16' height='8'>%s</chunk>", y - 32, cells);
        text_add(&data, "%s", cells);
    }
    return FORMAT(
        json
            ? "{'orientation':'%s','infinite':%s,'width':16,'height':16,'tilewidth':6,'tileheight':"
              "4,'hexsidelength':2,'skewx':2,'tilesets':[{'firstgid':1,'source':'s.tsx'}],'layers':"
              "[{'type':'tilelayer','encoding':'%s','compression':'%s',%s}]}"
            : "<map orientation='%s' infinite='%s' width='16' height='16' tilewidth='6' "
              "tileheight='4' hexsidelength='2' skewx='2'><tileset firstgid='1' "
              "source='s.tsj'/><layer><data encoding='%s' compression='%s'>%s</data></layer></map>",
        orientation, infinite ? "true" : "false", compression ? "base64" : "csv",
        compression ? compression : "", data.data);
}

START_TEST(one_random_map_gives_one_picture_however_it_is_saved) {
    const char *orientation =
        (const char *[]){"orthogonal", "isometric", "staggered", "hexagonal", "oblique"}[_i % 5];
    uint32_t gids[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        gids[i] = random_at(_i, i, 0) % 9 | random_at(_i, i, 1) << 29;
    const struct image *expected = draw(write_map(orientation, gids, NULL, false, false));
    ck_assert_int_gt(
        test_difference(expected, test_image(expected->width, expected->height, 0)).count, 2000);
    for (size_t form = 1; form < 4 * COUNT(compressions); form++)
        assert_same_image(
            draw(write_map(orientation, gids, compressions[form / 4], form & 1, form & 2)),
            expected);
}
END_TEST

START_TEST(an_image_may_be_embedded) {
    struct bytes png = test_png_of_positions(16, 16);
    const char *text = base64_of(png.data, png.size);
    const struct image *image = draw(
        FORMAT(_i ? MAP("", "<imagelayer><image source='data:image/png;base64,%s'/></imagelayer>")
                  : MAP("", "<imagelayer><image format='png'><data "
                            "encoding='base64'>%s</data></image></imagelayer>"),
               text));
    assert_same_image(image, draw(MAP("", "<imagelayer><image source='t.png'/></imagelayer>")));
}
END_TEST

START_TEST(a_frame_takes_the_size_of_its_tile) {
    const struct image *image =
        draw(JSON_MAP("'tiles':[{'id':0,'image':'t.png','width':8,'height':4,'animation':[{'tileid'"
                      ":1,'duration':9}]},{'id':1,'image':'t.png','x':2,'width':4,'height':2}]",
                      CELL));
    ck_assert_uint_eq(*image_at(image, 7, 0), rgba(5, 0, 0, 255));
}
END_TEST

START_TEST(what_is_not_shown_need_not_be_there) {
    assert_same_image(
        draw(MAP("", "<tileset firstgid='20' source='gone.tsx'/>" LAYER("", "1,0,0,0")
                         LAYER("visible='0'", "20,0,0,0")
                             LAYER("visible='0'",
                                   "19,0,0,0") "<imagelayer><image "
                                               "source=''/></imagelayer><layer><data/></layer>")),
        draw(MAP("", LAYER("", "1,0,0,0"))));
}
END_TEST

START_TEST(an_error_in_json_has_the_line) {
    add(JSON_MAP(SHEET, "{'type':'tilelayer','data':[\n1\n]},\n{'type':'tilelayer','data':[1,1]}"));
    struct error error = test_render_error(DRY);
    ck_assert_int_eq(error.code, ERROR_BAD_MAP);
    ck_assert_int_eq(error.line, 4);
}
END_TEST

/* 0.2 and 0.8 over 0.4. */
static const struct {
    const char *name;
    int dark, light;
} modes[] = {{"normal", 51, 204},     {"add", 153, 255},         {"multiply", 20, 82},
             {"screen", 133, 224},    {"overlay", 41, 163},      {"darken", 51, 102},
             {"lighten", 102, 204},   {"color-dodge", 128, 255}, {"color-burn", 0, 64},
             {"hard-light", 41, 194}, {"soft-light", 65, 138},   {"difference", 51, 102},
             {"exclusion", 112, 143}};

START_TEST(each_blend_mode_follows_its_formula) {
    test_add_image("top.png", test_image(16, 8, rgba(51, 204, 0, 255)));
    pixel shown = *draw(FORMAT(MAP("backgroundcolor='#666'",
                                   "<imagelayer mode='%s'><image source='top.png'/></imagelayer>"),
                               modes[_i].name))
                       ->pixels;
    ck_assert_int_le(abs(channel_of(shown, 0) - modes[_i].dark), 1);
    ck_assert_int_le(abs(channel_of(shown, 1) - modes[_i].light), 1);
    ck_assert_uint_eq(blend_in_mode(_i, 0x80123456, 0, 255), 0x80123456);
}
END_TEST

/* 0.2 and 0.8, at half strength, over 0.4. Only an opacity applies after the clamp. */
static const struct {
    const char *attributes;
    int dark, light;
} sums[] = {{"opacity='0.5'", 127, 178}, {"tintcolor='#80ffffff'", 128, 204}};

START_TEST(a_sum_is_clamped_before_its_opacity) {
    test_add_image("top.png", test_image(16, 8, rgba(51, 204, 0, 255)));
    pixel shown =
        *draw(FORMAT(MAP("backgroundcolor='#666'",
                         "<imagelayer mode='add' %s><image source='top.png'/></imagelayer>"),
                     sums[_i].attributes))
             ->pixels;
    ck_assert_uint_eq(shown, rgba(sums[_i].dark, sums[_i].light, 102, 255));
}
END_TEST

#define FRAME(number, id, delay)                                                                   \
    "<property name='animation-frame" number "' value='" id                                        \
    "'/><property name='animation-delay" number "' value='" delay "'/>"

/* The second frame, if there is one. */
static const struct {
    const char *properties, *animation;
    int count, x;
    double seconds;
} animations[] = {
    {FRAME("1", "1", "25") FRAME("0", "0", "50") FRAME("3", "0", "50"), "", 2, 8, 0.25},
    {FRAME("0", "0", "50") "<property name='animation-frame1' value='1'/>", "", 1},
    {FRAME("0", "0", "50") FRAME("1", "1", "25"),
     "<animation><frame tileid='1' duration='9'/><frame tileid='0' duration='100'/></animation>", 2,
     0, 0.1},
};

START_TEST(properties_animate_a_tile_that_has_no_frames) {
    const struct map *map = read_map(FORMAT(
        MAP("", "<tileset firstgid='20' tilewidth='8' tileheight='4'><image source='t.png'/><tile "
                "id='0'><properties>%s</properties>%s</tile></tileset>" LAYER("", "20,0,0,0")),
        animations[_i].properties, animations[_i].animation));
    const struct tile *tile = map->layers.items[0].items.items[0].tile;
    ck_assert_int_eq(tile->cel_count, animations[_i].count);
    if (tile->cel_count > 1) {
        ck_assert_int_eq(tile->cels[1].source.x, animations[_i].x);
        ck_assert_double_eq(tile->cels[1].seconds, animations[_i].seconds);
    }
}
END_TEST

START_TEST(shade_darkens_water_without_hiding_it) {
    test_add_image("shade.png", test_image(16, 8, rgba(0, 0, 0, 255)));
    add(MAP(
        "",
        LAYER("name='Sea'",
              "2,2,2,2") "<imagelayer mode='multiply'><image source='shade.png'/></imagelayer>"));
    const char *scene = "'tilemap':'m.tmx','water':{'where':{'layer':'Sea'}}";
    assert_same_image(test_render_still("{%s,'output':{'show':'mask'}}", scene),
                      test_image(16, 8, PIXEL_WHITE));
    test_only_effects("");
    assert_same_image(test_render_still("{%s}", scene), test_image(16, 8, PIXEL_BLACK));
}
END_TEST

START_TEST(a_tile_that_its_set_has_lost_is_empty) {
    assert_same_image(draw(MAP("", LAYER("", "1,99,99,2") OBJECT("gid='77' y='4'", ""))),
                      draw(MAP("", LAYER("", "1,0,0,2"))));
}
END_TEST

START_TEST(a_frame_that_its_set_has_lost_is_empty) {
    const struct image *shown = draw(JSON_MAP(SHEET, CELL));
    add(JSON_MAP(SHEET ",'tiles':[{'id':0,'animation':[{'tileid':99,'duration':500},{'tileid':0,'"
                       "duration':500}]}]",
                 CELL));
    struct frames frames = test_render(
        "{'tilemap':'m.tmx','water':{'where':{'tiles':[1]}},'output':{'frames':2,'fps':2}}");
    ck_assert_int_eq(frames.count, 2);
    frames = test_render("{'tilemap':'m.tmx','water':false,'output':{'frames':2,'fps':2}}");
    assert_same_image(&frames.images[0], test_image(8, 4, 0));
    assert_same_image(&frames.images[1], shown);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("tiled");
    tcase_add_loop_test(tests, art_stands_where_tiled_puts_it, 0, COUNT(placements));
    tcase_add_loop_test(tests, shapes_follow_the_grid, 0, COUNT(outlines));
    tcase_add_loop_test(tests, json_old_and_new_has_marks, 0, COUNT(marked));
    tcase_add_loop_test(tests, one_random_map_gives_one_picture_however_it_is_saved, 0, 10);
    tcase_add_loop_test(tests, an_image_may_be_embedded, 0, 2);
    tcase_add_test(tests, a_frame_takes_the_size_of_its_tile);
    tcase_add_test(tests, what_is_not_shown_need_not_be_there);
    tcase_add_test(tests, an_error_in_json_has_the_line);
    tcase_add_loop_test(tests, each_blend_mode_follows_its_formula, 0, COUNT(modes));
    tcase_add_loop_test(tests, a_sum_is_clamped_before_its_opacity, 0, COUNT(sums));
    tcase_add_loop_test(tests, properties_animate_a_tile_that_has_no_frames, 0, COUNT(animations));
    tcase_add_test(tests, shade_darkens_water_without_hiding_it);
    tcase_add_test(tests, a_tile_that_its_set_has_lost_is_empty);
    tcase_add_test(tests, a_frame_that_its_set_has_lost_is_empty);
    Suite *suite = suite_create("tiled");
    suite_add_tcase(suite, tests);
    return suite;
}
