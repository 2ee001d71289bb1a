#include "api/maps/read.h"

#include "api/files/bytes.h"
#include "render/base/random.h"
#include "tests/support/frames.h"
#include "tests/support/png_file.h"

#define FORMAT(...) scope_format(test_scope(), __VA_ARGS__)
#define PROPERTIES(body) "<properties>" body "</properties>"
#define SWIM(value) PROPERTIES("<property name='swim' type='bool' value='" value "'/>")
#define TILE(attributes, body) "<tile id='0' " attributes ">" body "</tile>"
#define TILE_WITH(attributes, body)                                                                \
    TILE("", PROPERTIES("<property " attributes ">" body "</property>"))
#define CELL "<layer><data encoding='csv'>1</data></layer>"
#define OBJECT(attributes, body)                                                                   \
    "<objectgroup><object " attributes ">" body "</object></objectgroup>"
#define MAP(attributes, tiles, layers)                                                             \
    "<map width='1' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' tilewidth='8' "  \
    "tileheight='8' " attributes "><image source='t.png'/>" tiles "</tileset>" layers "</map>"
#define JSON_MAP(property)                                                                         \
    "{'width':1,'height':1,'tilewidth':8,'tileheight':8,'tilesets':[{'firstgid':1,'type':'"        \
    "tileset',"                                                                                    \
    "'tilewidth':8,'tileheight':8,'image':'t.png','tiles':[{'id':0,'properties':[" property        \
    "]}]}],'layers':[{'type':'tilelayer','data':[1]}]}"
#define POOL TILE("type='Pool'", "")
#define DRY "{'tilemap':'m.tmx','water':false}"

static const char project[] =
    "{'propertyTypes':["
    "{'name':'Pool','type':'class','members':[{'name':'swim','type':'bool','value':true}]},"
    "{'name':'Tags','type':'enum','storageType':'int','valuesAsFlags':true,'values':['a','b','c']},"
    "{'name':'Kind','type':'enum','storageType':'int','valuesAsFlags':false,'values':['a','b']},"
    "{'name':'Town','type':'enum','storageType':'string','valuesAsFlags':false,'values':['a,b']},"
    "{'name':'Ground','type':'class','members':[{'name':'tags','propertyType':'Tags','value':1},"
    "{'name':'pool','type':'class','propertyType':'Pool','value':{}}]},"
    "{'name':'Loop','type':'class','members':[{'name':'a','propertyType':'Loop','value':{}}]}]}";

static void add(const char *map) {
    test_add_file("t.png", test_png_of_positions(8, 8));
    test_add_text("game.tiled-project", "%s", project);
    test_add_text("o.tx", "<template><object class='Ice'>" SWIM("no") "</object></template>");
    test_add_text("m.tmx", "%s", map);
}

/* The classes and properties of the first layer, and then of its first tile. */
static const char *marks_in(struct bundle *files, const char *path) {
    const struct map *map =
        map_read_level(test_scope(), files, bundle_open(files, path, (struct place){0}),
                       &(struct level_choice){0});
    const struct layer *layer = map->layers.items;
    const struct marks *both[] = {&layer->marks, &layer->items.items[0].tile->marks};
    struct text text = {.scope = test_scope()};
    for (size_t i = 0; i < COUNT(both); i++)
        vector_each (mark, both[i]) {
            if (mark->kind == MARK_CLASS)
                text_add(&text, " %s", mark->name);
            else if (mark->kind == MARK_PROPERTY)
                text_add(&text, " %s=%s", mark->name, mark->value);
        }
    return text.data ? text.data + 1 : "";
}

static const char *marks_of(const char *map) {
    add(map);
    return marks_in(test_request(DRY).files, "m.tmx");
}

static const struct {
    const char *map, *marks;
} cases[] = {
    {MAP("", POOL, CELL), "Pool swim=true"},
    {MAP("", TILE("class='Pool'", SWIM("false")), CELL), "Pool swim=false"},
    {MAP("", POOL, OBJECT("gid='1' name='x'", "")), "Pool swim=true"},
    {MAP("", POOL, OBJECT("gid='1' type='Ice'", "")), "Ice"},
    {MAP("", TILE("", SWIM("true")), OBJECT("gid='1'", SWIM("false"))), "swim=false"},
    {MAP("", POOL, OBJECT("gid='1' template='o.tx'", "")), "Ice swim=no"},
    {MAP("", "", OBJECT("gid='1' template='o.tx' type='Pool'", "")), "Pool swim=no"},
    {MAP("class='Pool'", "", CELL), "Pool swim=true"},
    {MAP("class='Pool'", TILE("type='Rock'", SWIM("false")), CELL), "Rock Pool swim=false"},
    {MAP("", SWIM("true"), OBJECT("gid='1' name='x'", "")), "swim=true"},
    {MAP("", "", "<group class='Pool'>" CELL "</group>"), "Pool swim=true"},
    {MAP("", "", "<group>" SWIM("true") "<group>" SWIM("false") CELL "</group></group>"),
     "swim=false"},

    {MAP("", TILE_WITH("name='g' propertytype='Other'", SWIM("true")), CELL), "swim=true g="},
    {MAP("", TILE_WITH("name='g' propertytype='Ground'", ""), CELL),
     "tags=a tags=1 swim=true pool= g="},
    {JSON_MAP("{'name':'g','propertytype':'Ground','value':{'tags':6,'pool':{'swim':false}}}"),
     "tags=b tags=c tags=6 swim=false pool= g="},
    {JSON_MAP("{'name':'water','value':{'enabled':false}}"), "enabled=false water=false"},

    {MAP("",
         TILE_WITH("name='t' type='list'",
                   "<item value='a'/><item type='list'><item value='b'/></item>"),
         CELL),
     "t=a t=b"},
    {JSON_MAP("{'name':'t','type':'list','value':[{'type':'string','value':'a'},{'propertytype':'"
              "Pool','value':{}}]}"),
     "t=a swim=true t="},
    {JSON_MAP("{'name':'t','value':['a',2]}"), "t=a t=2"},

    {MAP("", TILE_WITH("name='t' propertytype='Other' value='a,b'", ""), CELL), "t=a t=b t=a,b"},
    {JSON_MAP("{'name':'t','value':'a,b'}"), "t=a,b"},
    {JSON_MAP("{'name':'t','propertytype':'Town','value':'a,b'}"), "t=a,b"},
    {JSON_MAP("{'name':'t','propertytype':'Kind','value':1}"), "t=b t=1"},
};

START_TEST(marks_are_what_the_editor_shows) {
    ck_assert_str_eq(marks_of(cases[_i].map), cases[_i].marks);
}
END_TEST

START_TEST(the_nearest_value_counts) {
    const char *written[4]; /* on the object, its template, its tile and the tileset */
    const char *expected = "";
    for (int i = COUNT(written) - 1; i >= 0; i--) {
        bool is_set = random_at(_i, i, 0) % 3 == 0;
        written[i] = is_set ? FORMAT(SWIM("%d"), i) : "";
        expected = is_set ? FORMAT("swim=%d", i) : expected;
    }
    test_add_text("p.tx", "<template><object>%s</object></template>", written[1]);
    ck_assert_str_eq(
        marks_of(FORMAT(MAP("", "%s" TILE("", "%s"), OBJECT("gid='1' template='p.tx'", "%s")),
                        written[3], written[2], written[0])),
        expected);
}
END_TEST

START_TEST(a_class_that_holds_itself_is_refused) {
    add(MAP("", TILE("type='Loop'", ""), CELL));
    struct error error = test_render_error(DRY);
    ck_assert_int_eq(error.code, ERROR_BAD_MAP);
    ck_assert_str_eq(error.file, "game.tiled-project");
}
END_TEST

START_TEST(a_broken_project_matters_only_to_a_map_with_classes) {
    add(MAP("", "", CELL));
    test_add_text("game.tiled-project", "{'propertyTypes':");
    ck_assert_int_eq(test_render_still(DRY)->width, 8);
    test_add_text("m.tmx", MAP("", POOL, CELL));
    ck_assert_str_eq(test_render_error(DRY).file, "game.tiled-project");
}
END_TEST

#define POOL_OF(depth)                                                                             \
    "{\"propertyTypes\":[{\"name\":\"Pool\",\"members\":[{\"name\":\"depth\",\"value\":" depth     \
    "}]}]}"

/* In an upload, on the disk, and among a service's assets. */
START_TEST(the_nearest_project_above_the_map_counts) {
    const struct file files[] = {
        {"a/b/m.tmx", bytes_of(MAP("", POOL, CELL))},
        {"a/b/t.png", test_png_of_positions(8, 8)},
        {"far.tiled-project", bytes_of(POOL_OF("1"))},
        {"a/y.tiled-project", bytes_of(POOL_OF("2"))},
        {"a/x.tiled-project", bytes_of(POOL_OF("3"))},
        {"a/c/beside.tiled-project", bytes_of(POOL_OF("4"))},
    };
    struct bundle *bundle = (_i == 1 ? bundle_create_on_disk : bundle_create)(test_scope());
    const char *folder = test_folder();
    for (size_t i = 0; i < COUNT(files); i++) {
        if (_i == 0)
            bundle_add(bundle, files[i].path, files[i].bytes);
        else
            test_write(folder, files[i].path, files[i].bytes);
    }
    if (_i == 2)
        bundle_use_assets(bundle, folder);
    ck_assert_str_eq(marks_in(bundle, _i == 1 ? FORMAT("%s/a/b/m.tmx", folder) : "a/b/m.tmx"),
                     "Pool depth=3");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("tiled properties");
    tcase_add_loop_test(tests, marks_are_what_the_editor_shows, 0, COUNT(cases));
    tcase_add_loop_test(tests, the_nearest_value_counts, 0, 24);
    tcase_add_test(tests, a_class_that_holds_itself_is_refused);
    tcase_add_test(tests, a_broken_project_matters_only_to_a_map_with_classes);
    tcase_add_loop_test(tests, the_nearest_project_above_the_map_counts, 0, 3);
    Suite *suite = suite_create("tiled properties");
    suite_add_tcase(suite, tests);
    return suite;
}
