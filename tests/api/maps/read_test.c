#include "api/maps/read.h"

#include "api/files/bytes.h"
#include "render/base/random.h"
#include "render/base/text.h"
#include "tests/support/png_file.h"
#include "tests/support/suite.h"

#include <libdeflate.h>
#include <nettle/base64.h>

#define MAP(attributes, body)                                                                      \
    "<map width='2' height='2' tilewidth='4' tileheight='4' " attributes ">" body "</map>"
#define SET(attributes, body)                                                                      \
    "<tileset firstgid='1' name='ground' " attributes "><image source='t.png'/>" body "</tileset>"
#define TILES(body) SET("tilewidth='4' tileheight='4'", body)
#define LAYER(attributes, csv) "<layer " attributes "><data encoding='csv'>" csv "</data></layer>"
#define JSON_LAYER(keys)                                                                           \
    "{\"width\":2,\"height\":2,\"tilewidth\":4,\"tileheight\":4,\"layers\":[{\"type\":"            \
    "\"imagelayer\"," keys "}]}"
#define OBJECTS(body) "<objectgroup>" body "</objectgroup>"

static struct map *read_map(const char *text) {
    struct bundle *bundle = bundle_create(test_scope());
    bundle_add(bundle, "t.png", test_png_of_positions(16, 16));
    bundle_add(bundle, "sets/s.tsx",
               bytes_of("<tileset tilewidth='8' tileheight='8'><image source='../t.png' "
                        "trans='010000'/></tileset>"));
    bundle_add(bundle, "sets/o.tx",
               bytes_of("<template><tileset firstgid='5' source='s.tsx'/><object gid='6' "
                        "type='boat' width='16'><properties><property name='p' "
                        "value='old'/></properties></object></template>"));
    return map_read_level(test_scope(), bundle, bundle_add(bundle, "m.tmx", bytes_of(text)),
                          &(struct level_choice){0});
}

static const struct item *item_of(const struct map *map, size_t index) {
    ck_assert_uint_lt(index, map->layers.items[0].items.count);
    return &map->layers.items[0].items.items[index];
}

/* What the first layer's last item at (x, y) shows there; 0 if there is none. */
static pixel shown_at(const struct map *map, int x, int y) {
    pixel shown = 0;
    vector_each (item, &map->layers.items[0].items) {
        struct transform to_tile;
        ck_assert(transform_invert(item->to_map, &to_tile));
        struct point at = transform_point(to_tile, (struct point){x + 0.5, y + 0.5});
        const struct cel *cel = item->tile->cels;
        int u = cel->source.x + floor_int(at.x), v = cel->source.y + floor_int(at.y);
        if (rect_holds(cel->source, u, v))
            shown = *image_at(cel->image, u, v);
    }
    return shown;
}

/* Each map shows the image's pixel (u, v) at (x, y). */
static const struct {
    const char *text;
    int x, y, u, v;
} placements[] = {
    {MAP("", TILES("") LAYER("", "0,0,0,6")), 5, 4, 5, 4},
    {"\xef\xbb\xbf\r\n <?xml version='1.0'?>" MAP("", TILES("") LAYER("", "0,0,0,6")), 5, 4, 5, 4},
    {MAP("", TILES("") LAYER("", "2147483649,0,0,0")), 1, 0, 2, 0},
    {MAP("", TILES("") LAYER("", "1073741825,0,0,0")), 1, 0, 1, 3},
    {MAP("", TILES("") LAYER("", "536870913,0,0,0")), 1, 0, 0, 1},
    {MAP("", TILES("") LAYER("", "2684354561,0,0,0")), 1, 0, 0, 2},
    {MAP("", TILES("") LAYER("", "268435457,0,0,0")), 1, 0, 1, 0},
    {MAP("", SET("tilewidth='4' tileheight='4' margin='1' spacing='2'", "") LAYER("", "4,0,0,0")),
     0, 0, 7, 7},
    {MAP("", SET("tilewidth='4' tileheight='6'", "") LAYER("", "0,0,1,0")), 0, 2, 0, 0},
    {MAP("", SET("tilewidth='4' tileheight='6'", "") LAYER("", "0,0,536870913,0")), 5, 4, 0, 5},
    {MAP("", SET("tilewidth='4' tileheight='6'", "") LAYER("", "1,0,2,0")), 0, 3, 4, 1},
    {MAP("renderorder='right-up'", SET("tilewidth='4' tileheight='6'", "") LAYER("", "1,0,2,0")), 0,
     3, 0, 5},
    {MAP("renderorder='left-down'", SET("tilewidth='6' tileheight='4'", "") LAYER("", "1,2,0,0")),
     4, 0, 4, 0},
    {MAP("", SET("tilewidth='12' tileheight='12' tilerendersize='grid'", "") LAYER("", "1,0,0,0")),
     1, 1, 4, 4},
    {MAP("", TILES("<tileoffset x='1' y='2'/>") LAYER("", "1,0,0,0")), 1, 2, 0, 0},
    {MAP("", TILES("") "<group offsetx='2'>" LAYER("offsetx='1'", "1,0,0,0") "</group>"), 3, 0, 0,
     0},
    {MAP("", TILES("") LAYER("", "1,0,0,0") LAYER("offsety='-3'", "0,0,0,0")), 0, 3, 0, 0},
    {MAP("", TILES("") "<tileset firstgid='17' source='sets/s.tsx'/>" LAYER("", "0,0,18,0")), 0, 0,
     8, 0},
    {MAP("", "<tileset firstgid='1'><tile id='7' x='3' y='5' width='4' height='4'><image "
             "source='t.png'/></tile></tileset>" LAYER("", "8,0,0,0")),
     0, 0, 3, 5},
    {MAP("", TILES("") OBJECTS("<object gid='1' x='1.5' y='6'/>")), 2, 2, 0, 0},
    {MAP("", TILES("") OBJECTS("<object gid='1' y='8' width='8' height='8'/>")), 7, 2, 3, 1},
    {MAP("", TILES("") OBJECTS("<object gid='1' rotation='90'/>")), 0, 1, 1, 3},
    {MAP("", TILES("") OBJECTS("<object gid='2' y='5'/><object gid='1' y='4'/>")), 0, 1, 4, 0},
    {MAP("", SET("tilewidth='4' tileheight='4' objectalignment='center'", "")
                 OBJECTS("<object gid='1' x='2' y='2'/>")),
     1, 0, 1, 0},
    {MAP("", OBJECTS("<object template='sets/o.tx' y='8'/>")), 4, 0, 10, 0},
    {MAP("", "<imagelayer offsetx='3' repeatx='1'><image source='t.png'/></imagelayer>"), 0, 1, 13,
     1},
};

START_TEST(art_stands_where_tiled_puts_it) {
    const struct map *map = read_map(placements[_i].text);
    ck_assert_uint_eq(shown_at(map, placements[_i].x, placements[_i].y),
                      rgba(placements[_i].u, placements[_i].v, 0, 255));
}
END_TEST

static const char *base64_of(const void *data, size_t size) {
    char *text = NEW(test_scope(), char, BASE64_ENCODE_RAW_LENGTH(size) + 1);
    base64_encode_raw(text, size, data);
    return text;
}

static const char *packed_data(const char *compression, const uint32_t *gids, size_t size) {
    uint8_t packed[1024];
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(6);
    size = (*compression == 'z' ? libdeflate_zlib_compress : libdeflate_gzip_compress)(
        deflater, gids, size, packed, sizeof packed);
    libdeflate_free_compressor(deflater);
    return scope_format(test_scope(), "encoding='base64' compression='%s'>\n %s\n", compression,
                        base64_of(packed, size));
}

static const struct map *read_data(const char *data) {
    return read_map(scope_format(
        test_scope(), MAP("", TILES("") "<layer width='6' height='5'><data %s</data></layer>"),
        data));
}

START_TEST(every_encoding_gives_one_picture) {
    uint32_t gids[6 * 5];
    struct text csv = {.scope = test_scope()}, elements = csv;
    text_add(&csv, "encoding='csv'>");
    text_add(&elements, ">");
    for (int i = 0; i < (int)COUNT(gids); i++) {
        gids[i] = random_at(_i, i, 0) % 17 | random_at(_i, i, 1) << 29;
        text_add(&csv, "%s%u", i ? ",\r\n" : "", gids[i]);
        text_add(&elements, "<tile gid='%u'/>", gids[i]);
    }
    const char *others[] = {
        elements.data, packed_data("zlib", gids, sizeof gids),
        packed_data("gzip", gids, sizeof gids),
        scope_format(test_scope(), "encoding='base64'>%s", base64_of(gids, sizeof gids))};
    const struct map *expected = read_data(csv.data);
    ck_assert_uint_gt(expected->layers.items[0].items.count, 20);
    for (size_t i = 0; i < COUNT(others); i++) {
        const struct map *map = read_data(others[i]);
        for (int cell = 0; cell < (int)COUNT(gids); cell++) {
            int x = cell % 6 * 4 + 1, y = cell / 6 * 4;
            ck_assert_uint_eq(shown_at(map, x, y), shown_at(expected, x, y));
        }
    }
}
END_TEST

static const char *describe(const struct marks *marks) {
    static const char *const kinds[] = {"tileset",  "terrain", "class",
                                        "property", "intgrid", "name"};
    struct text text = {.scope = test_scope()};
    vector_each (mark, marks)
        text_add(&text, "%s:%s%s%s%s ", kinds[mark->kind], mark->name, mark->value ? "=" : "",
                 mark->value ? mark->value : "", mark->partial ? "?" : "");
    return text_string(&text);
}

#define MARKED(body) MAP("", TILES(body) LAYER("", "1,0,0,0"))
#define WANG(type, id)                                                                             \
    MARKED("<wangsets><wangset type='" type                                                        \
           "'><wangcolor name='Sand'/><wangcolor name='Sea'/><wangtile tileid='0' wangid='" id     \
           "'/></wangset></wangsets>")
#define TERRAIN(corners)                                                                           \
    MARKED("<terraintypes><terrain name='Sea'/></terraintypes><tile id='0' terrain='" corners "'/" \
           ">")
#define SET_MARKS "tileset:ground tileset:t "

static const struct {
    const char *text, *marks;
} marked[] = {
    {WANG("corner", "0,2,0,2,0,2,0,2"), "terrain:Sea " SET_MARKS},
    {WANG("corner", "0,1,0,2,0,2,0,2"), "terrain:Sand? terrain:Sea? " SET_MARKS},
    {WANG("edge", "2,0,2,0,2,0,2,0"), "terrain:Sea " SET_MARKS},
    {WANG("mixed", "0,2,0,2,0,2,0,2"), "terrain:Sea? " SET_MARKS},
    {MARKED("<wangsets><wangset><wangcornercolor name='Sea'/><wangtile tileid='0' "
            "wangid='0x10101010'/></wangset></wangsets>"),
     "terrain:Sea " SET_MARKS},
    {TERRAIN("0,0,0,0"), "terrain:Sea " SET_MARKS},
    {TERRAIN(",0,0,"), "terrain:Sea? " SET_MARKS},
    {MARKED("<tile id='0' class='Wet'><properties><property "
            "name='a'>b</property></properties></tile>"),
     SET_MARKS "class:Wet property:a=b "},
    {MAP("", OBJECTS("<object template='sets/o.tx' name='Ark'><properties><property name='p' "
                     "value='new'/></properties></object>")),
     "name:Ark class:boat property:p=new tileset:t "},
};

START_TEST(tiles_carry_their_marks) {
    ck_assert_str_eq(describe(&item_of(read_map(marked[_i].text), 0)->tile->marks),
                     marked[_i].marks);
}
END_TEST

START_TEST(a_group_passes_its_look_down) {
    const struct map *map = read_map(
        MAP("backgroundcolor='#80102030'",
            TILES("") "<group name='G' visible='0' opacity='0.5' tintcolor='#ff0080'>" LAYER(
                "name='L' opacity='0.4' offsetx='3'", "1,0,0,0") "</group>"));
    ck_assert_uint_eq(map->background, rgba(0x10, 0x20, 0x30, 0x80));
    ck_assert(map->width == 11 && map->height == 8 && map->layers.items[0].hidden);
    ck_assert_uint_eq(item_of(map, 0)->tint, rgba(255, 0, 128, 50));
    ck_assert_str_eq(describe(&map->layers.items[0].marks), "name:G ");
}
END_TEST

START_TEST(an_animation_becomes_cels) {
    const struct map *map = read_map(
        MAP("", TILES("<tile id='1'><animation><frame tileid='2' duration='250'/><frame tileid='1' "
                      "duration='500'/></animation></tile>") LAYER("", "2,2,0,0")));
    const struct tile *tile = item_of(map, 0)->tile;
    ck_assert_ptr_eq(tile, item_of(map, 1)->tile);
    ck_assert(tile->id == 2 && tile->cel_count == 2);
    ck_assert(tile->cels[0].source.x == 8 && tile->cels[1].source.x == 4);
    ck_assert_double_eq(tile->cels[1].seconds, 0.5);
}
END_TEST

START_TEST(the_key_colour_is_cleared) {
    const struct map *map =
        read_map(MAP("", "<tileset firstgid='1' source='sets/s.tsx'/>" LAYER("", "0,0,1,0")));
    ck_assert_uint_eq(shown_at(map, 1, 0), 0);
    ck_assert_uint_eq(shown_at(map, 2, 0), rgba(2, 0, 0, 255));
}
END_TEST

START_TEST(closed_outlines_become_shapes) {
    const struct layer *layer =
        read_map(MAP("", OBJECTS("<object name='Pond' x='1' y='2' width='3' height='4'/><object "
                                 "x='5' y='3'><polygon points='0,0 2,0 1,-1.5'/></object><object "
                                 "y='4'><polyline points='0,0 1,1 2,0'/></object>")))
            ->layers.items;
    ck_assert(layer->items.count == 0 && layer->shapes.count == 2);
    const struct shape *shapes = layer->shapes.items;
    ck_assert(shapes[0].corners[2].x == 4 && shapes[0].corners[2].y == 6);
    ck_assert(shapes[1].corners[2].x == 6 && shapes[1].corners[2].y == 1.5);
    ck_assert_str_eq(describe(&shapes[0].marks), "name:Pond ");
}
END_TEST

START_TEST(an_image_is_a_map_of_one_layer) {
    struct bundle *bundle = bundle_create(test_scope());
    const struct map *map = map_read_level(test_scope(), bundle,
                                           bundle_add(bundle, "a.png", test_png_of_positions(3, 2)),
                                           &(struct level_choice){0});
    ck_assert(map->width == 3 && map->height == 2 && map->layers.count == 1);
    ck_assert_uint_eq(shown_at(map, 2, 1), rgba(2, 1, 0, 255));
}
END_TEST

static void try_map(struct scope *scope, void *text) {
    (void)scope;
    read_map(text);
}

#define EIGHT(text) text text text text text text text text

static const struct {
    char *text;
    enum error_code code;
    const char *words;
} faults[] = {
    {JSON_LAYER("\"opacity\":null"), ERROR_BAD_MAP, "\"opacity\" of this <imagelayer> is null"},
    {JSON_LAYER("\"offsetx\":\"\""), ERROR_BAD_MAP, "is empty. Make it a number"},
    {JSON_LAYER("\"visible\":[false]"), ERROR_BAD_MAP, "is a list or an object"},
    {JSON_LAYER("\"image\":[\"t.png\"]"), ERROR_BAD_MAP, "Make it a string"},
    {JSON_LAYER("\"properties\":7"), ERROR_WRONG_TYPE, "\"properties\" is 7. Make it a list"},
    {MAP("orientation='round'", ""), ERROR_BAD_MAP, "round"},
    {MAP("", LAYER("mode='hue'", "0,0,0,0")), ERROR_BAD_MAP, "hue"},
    {MAP("", "<layer><data encoding='base64' compression='lz4'>AAAA</data></layer>"), ERROR_BAD_MAP,
     "lz4"},
    {MAP("", "<layer><data encoding='base64' compression='zlib'>AAAA</data></layer>"),
     ERROR_BAD_MAP, "damaged"},
    {MAP("", LAYER("", "0,0,0")), ERROR_BAD_MAP, "2 x 2"},
    {MAP("", LAYER("", "0,0,0,0,0")), ERROR_BAD_MAP, "2 x 2"},
    {MAP("", LAYER("", "0,0,0,4294967296")), ERROR_BAD_MAP, "damaged"},
    {MAP("", LAYER("", "1,0,0,0")), ERROR_BAD_MAP, "no tileset"},
    {MAP("", SET("tilewidth='0'", "") LAYER("", "1,0,0,0")), ERROR_BAD_MAP, "tilewidth"},
    {MAP("", LAYER("opacity='half'", "")), ERROR_BAD_MAP, "a number"},
    {MAP("backgroundcolor='blue'", ""), ERROR_BAD_MAP, "colour"},
    {MAP("", "<tileset firstgid='1' source='no.tsx'/>" LAYER("", "1,0,0,0")), ERROR_MISSING_FILE,
     "no.tsx"},
    {MAP("", LAYER("width='99999' height='99999'", "0")), ERROR_TOO_LARGE, "tiles"},
    {"<map width='99999' height='1' tilewidth='99999' tileheight='1'/>", ERROR_TOO_LARGE, "side"},
    {"<map>" EIGHT(EIGHT("<group>")), ERROR_TOO_LARGE, "depth"},
    {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", ERROR_BAD_MAP, "entities"},
    {"<map/>", ERROR_BAD_MAP, "has no \"tilewidth\""},
    {"<map><layer>", ERROR_BAD_MAP, "ends too early"},
    {"<tileset/>", ERROR_BAD_MAP, "<tileset>"},
    {"{\"layers\": [], \"tilewidth\": 4,}", ERROR_BAD_JSON, "comma"},
    {"version https://git-lfs.github.com/spec/v1", ERROR_LFS_POINTER, "git lfs pull"},
    {"", ERROR_BAD_MAP, "empty"},
};

START_TEST(what_cannot_be_drawn_right_is_refused) {
    struct error error = test_failure(try_map, faults[_i].text);
    assert_contains(error.detail, faults[_i].words);
    ck_assert_int_eq(error.code, faults[_i].code);
}
END_TEST

START_TEST(an_error_has_the_line) {
    struct error error =
        test_failure(try_map, "<!DOCTYPE map SYSTEM 'map.dtd'>\n" MAP("", "\n" LAYER("", "x")));
    ck_assert_str_eq(error.file, "m.tmx");
    ck_assert_int_eq(error.line, 3);
    error = test_failure(try_map, "\n\n<?xml version='1.0'?>\n" MAP("", "\n" LAYER("", "x")));
    ck_assert_int_eq(error.line, 5);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("maps");
    tcase_add_loop_test(tests, art_stands_where_tiled_puts_it, 0, COUNT(placements));
    tcase_add_loop_test(tests, every_encoding_gives_one_picture, 0, 8);
    tcase_add_loop_test(tests, tiles_carry_their_marks, 0, COUNT(marked));
    tcase_add_test(tests, a_group_passes_its_look_down);
    tcase_add_test(tests, an_animation_becomes_cels);
    tcase_add_test(tests, the_key_colour_is_cleared);
    tcase_add_test(tests, closed_outlines_become_shapes);
    tcase_add_test(tests, an_image_is_a_map_of_one_layer);
    tcase_add_loop_test(tests, what_cannot_be_drawn_right_is_refused, 0, COUNT(faults));
    tcase_add_test(tests, an_error_has_the_line);
    Suite *suite = suite_create("maps");
    suite_add_tcase(suite, tests);
    return suite;
}
