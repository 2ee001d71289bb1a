#include "api/maps/read.h"
#include "api/scene/read.h"
#include "tests/support/frames.h"
#include "tests/support/png_file.h"

#include <stdlib.h>
#include <string.h>

#define TILESETS                                                                                   \
    "'tilesets':[{'uid':1,'identifier':'Ground','relPath':'art/t.png','tileGridSize':4,"           \
    "'enumTags':[{'enumValueId':'Deep','tileIds':[5]}]},"                                          \
    "{'uid':2,'relPath':null,'embedAtlas':'LdtkIcons','tileGridSize':4},"                          \
    "{'uid':3,'relPath':'unused.png','tileGridSize':4}]"
#define LAYER_DEFINITIONS                                                                          \
    "'layers':[{'uid':10,'intGridValues':[{'value':7,'identifier':'water','color':'#0000FF'},"     \
    "{'value':2,'identifier':null,'color':'#ff0000'}]},"                                           \
    "{'uid':11,'intGridValues':[{'color':'#00ff00'}]},{'uid':12,'autoTilesetDefUid':1},"           \
    "{'uid':13,'tilePivotX':1,'tilePivotY':1}]"
#define PROJECT(entity, levels)                                                                    \
    "{'jsonVersion':'1.5.3','defs':{" TILESETS "," LAYER_DEFINITIONS                               \
    ",'entities':[{'uid':20" entity "}]}," levels "}"
#define NAMED(name, keys)                                                                          \
    "{'identifier':'" name "','iid':'id-" name "','pxWid':8,'pxHei':8,'__bgColor':'#000080'," keys \
    "}"
#define LAYERS(layers) "'layerInstances':[" layers "]"
#define ONE(keys) PROJECT("", "'levels':[" NAMED("A", keys) "]")
#define LAYER(name, keys)                                                                          \
    "{'__identifier':'" name "'," keys ",'__gridSize':4,'__cWid':2,'__cHei':2}"
#define TILES(keys, tiles) LAYER("Tiles", keys "'__tilesetDefUid':1,'gridTiles':[" tiles "]")
#define CELLS(keys, cells) LAYER("Cells", keys "'layerDefUid':10,'intGridCsv':[" cells "]")
#define TILE(keys) "{" keys "'px':[0,0],'src':[4,4]}"
#define THINGS(entity) LAYER("Things", "'__type':'Entities','entityInstances':[" entity "]")
#define ENTITY(definition, keys)                                                                   \
    PROJECT(definition, "'levels':[" NAMED("A", LAYERS(THINGS("{'defUid':20," keys "}"))) "]")
#define SHOWN(mode, box)                                                                           \
    ENTITY(",'nineSliceBorders':[1,0,0,2],'tileRenderMode':'" mode "'",                            \
           box ",'__tile':{'tilesetUid':1,'x':4,'y':4,'w':4,'h':4}")
#define WIDE "'px':[4,4],'__pivot':[0.5,1],'width':8,'height':4"
#define SMALL "'px':[4,4],'__pivot':[1,1],'width':2,'height':2"
#define FULL "'px':[0,0],'width':8,'height':8"
#define PICTURE(keys) ONE("'bgRelPath':'art/t.png'," keys "," LAYERS(""))
#define DRY "{'tilemap':'p.ldtk','water':false}"

#define ART(x, y) (0xff000000U | (y) << 8 | (x))
#define NAVY 0xff800000U
#define BLUE 0xffff0000U
#define RED 0xff0000ffU

static void add_project(const char *text) {
    test_add_file("art/t.png", test_png_of_positions(16, 16));
    test_add_text("p.ldtk", "%s", text);
}

static const struct map *read_map(const char *tilemap, const char *water) {
    struct request request = test_request("{'tilemap':%s,'water':%s}", tilemap, water);
    return scene_read(test_scope(), test_catalog(), &request)->map;
}

static const struct {
    const char *text;
    int x, y;
    pixel color;
} pixels[] = {
    {ONE(LAYERS(TILES("", TILE("")))), 1, 0, ART(5, 4)},
    {ONE(LAYERS(TILES("", TILE("")))), 4, 0, NAVY},
    {ONE(LAYERS(TILES("", TILE("'f':1,")))), 1, 0, ART(6, 4)},
    {ONE(LAYERS(TILES("", TILE("'f':2,")))), 1, 0, ART(5, 7)},
    {ONE(LAYERS(TILES("", TILE("'f':3,")))), 1, 0, ART(6, 7)},
    {ONE(LAYERS(TILES("", TILE("'a':0.5,")))), 0, 0, 0xff400202U},
    {ONE(LAYERS(TILES("'__opacity':0.5,", TILE("'a':0.5,")))), 0, 0, 0xff600101U},
    {ONE(LAYERS(TILES("'__opacity':'0.5',", TILE("'a':'5e-1',")))), 0, 0, 0xff600101U},
    {ONE(LAYERS(TILES("'visible':'false',", TILE("")))), 0, 0, NAVY},
    {ONE(LAYERS(TILES("'overrideTilesetUid':null,", "{'px':['-2','0'],'src':['4',4]}"))), 0, 0,
     ART(6, 4)},
    {ONE(LAYERS(CELLS("", "'2',0,0,7"))), 0, 0, RED},
    {ONE(LAYERS(TILES("'visible':false,", TILE("")))), 0, 0, NAVY},
    {ONE(LAYERS(TILES("'__pxTotalOffsetX':2,'__pxTotalOffsetY':-1,", TILE("")))), 2, 0, ART(4, 5)},
    {ONE(LAYERS(TILES("", TILE("") ",{'px':[0,0],'src':[8,0]}"))), 0, 0, ART(8, 0)},
    {ONE(LAYERS(TILES("'layerDefUid':13,'__gridSize':8,", TILE("")))), 4, 4, ART(4, 4)},
    {ONE(LAYERS(LAYER("Old", "'layerDefUid':12,'autoLayerTiles':[{'px':[-2,-2],'src':[0,0]}]"))), 0,
     0, ART(2, 2)},
    {ONE(LAYERS(LAYER("Icons", "'__tilesetDefUid':2,'gridTiles':[" TILE("") "]"))), 0, 0, NAVY},
    {ONE(LAYERS(CELLS("", "2,0,0,7") "," TILES("", TILE("")))), 0, 0, RED},
    {ONE(LAYERS(CELLS("", "2,0,0,7"))), 7, 7, BLUE},
    {ONE(LAYERS(CELLS("'__gridSize':2,", "2,0,0,7"))), 2, 2, BLUE},
    {ONE(LAYERS(CELLS("", "99,0,0,0"))), 0, 0, NAVY},
    {ONE(LAYERS(CELLS("'__tilesetDefUid':3,", "2,2,2,2"))), 0, 0, NAVY},
    {ONE(LAYERS(LAYER("Old", "'layerDefUid':11,'intGrid':[{'coordId':1,'v':0}]"))), 4, 0,
     0xff00ff00U},
    {SHOWN("Stretch", WIDE), 6, 1, ART(7, 5)},
    {SHOWN("FitInside", WIDE), 2, 0, ART(4, 4)},
    {SHOWN("FitInside", WIDE), 1, 0, NAVY},
    {SHOWN("Cover", WIDE), 2, 0, ART(5, 6)},
    {SHOWN("Repeat", WIDE), 5, 1, ART(5, 5)},
    {SHOWN("FullSizeCropped", SMALL), 2, 2, ART(6, 6)},
    {SHOWN("FullSizeCropped", SMALL), 1, 1, NAVY},
    {SHOWN("FullSizeUncropped", SMALL), 1, 1, ART(5, 5)},
    {SHOWN("NineSlice", FULL), 1, 0, ART(5, 4)},
    {SHOWN("NineSlice", FULL), 4, 4, ART(6, 5)},
    {ENTITY(",'tileOpacity':0.5", "'px':[0,0],'__tile':{'tilesetUid':1,'srcRect':[4,4,4,4]}"), 0, 0,
     0xff400202U},
    {ENTITY(",'width':8,'height':8", "'px':[0,0],'__tile':{'tilesetUid':1,'srcRect':[4,4,4,4]}"), 7,
     7, ART(7, 7)},
    {ENTITY("", FULL ",'__tile':{'tilesetUid':2,'x':0,'y':0,'w':4,'h':4}"), 0, 0, NAVY},
    {ENTITY("", FULL ",'__tile':null"), 0, 0, NAVY},
    {PICTURE("'__bgPos':{'topLeftPx':[0,2],'scale':[2,2],'cropRect':[3,0,4,3]}"), 2, 4, ART(4, 1)},
    {PICTURE("'bgPos':'Repeat','bgPivotX':1,'bgPivotY':0"), 0, 1, ART(8, 1)},
    {"\xef\xbb\xbf" PROJECT("", "'levels':[],'worlds':[{'levels':[" NAMED("A", LAYERS("")) "]}]"),
     0, 0, NAVY},
};

START_TEST(a_level_looks_as_in_the_editor) {
    add_project(pixels[_i].text);
    ck_assert_uint_eq(*image_at(test_render_still(DRY), pixels[_i].x, pixels[_i].y),
                      pixels[_i].color);
}
END_TEST

static bool has_mark(const struct marks *marks, enum mark_kind kind, const char *name,
                     const char *value) {
    vector_each (mark, marks)
        if (mark->kind == kind && strcmp(mark->name, name) == 0)
            return !value || strcmp(mark->value, value) == 0;
    return false;
}

START_TEST(tiles_values_and_entities_carry_marks) {
    add_project(
        ONE(LAYERS(THINGS("{'__identifier':'Pool','__tags':['wet']," WIDE
                          ",'fieldInstances':[{'__identifier':'depth','__value':3}]}") "," //
                   CELLS("", "7,7,2,0") "," TILES("", TILE("")))));
    const struct layer *layers = read_map("'p.ldtk'", "false")->layers.items;
    const struct tile *tile = layers[0].items.items[0].tile;
    ck_assert_int_eq(tile->id, 5);
    ck_assert(has_mark(&tile->marks, MARK_TILESET, "Ground", NULL));
    ck_assert(has_mark(&tile->marks, MARK_TILESET, "t", NULL));
    ck_assert(has_mark(&tile->marks, MARK_CLASS, "Deep", NULL));
    ck_assert_uint_eq(layers[1].shapes.count, 2);
    ck_assert(has_mark(&layers[1].shapes.items[0].marks, MARK_INTGRID, "water", "7"));
    ck_assert(has_mark(&layers[1].shapes.items[1].marks, MARK_INTGRID, "2", "2"));
    const struct shape *pool = layers[2].shapes.items;
    ck_assert(has_mark(&pool->marks, MARK_NAME, "Pool", NULL));
    ck_assert(has_mark(&pool->marks, MARK_CLASS, "wet", NULL));
    ck_assert(has_mark(&pool->marks, MARK_PROPERTY, "depth", "3"));
    ck_assert(pool->corners[0].x == 0 && pool->corners[0].y == 0);
    ck_assert(pool->corners[2].x == 8 && pool->corners[2].y == 4);
}
END_TEST

START_TEST(shapes_cover_each_cell_once) {
    enum {
        SIDE = 8
    };
    unsigned seed = (unsigned)_i;
    int cells[SIDE * SIDE];
    struct text list = {.scope = test_scope()};
    for (size_t i = 0; i < COUNT(cells); i++) {
        cells[i] = (const int[]){0, 2, 7, 7, 7}[rand_r(&seed) % 5];
        text_add(&list, "%s%d", i ? "," : "", cells[i]);
    }
    test_add_text("p.ldtk", ONE(LAYERS(CELLS("'__gridSize':1,'__cWid':8,'__cHei':8,", "%s"))),
                  list.data);
    const struct layer *layer = read_map("'p.ldtk'", "false")->layers.items;
    vector_each (shape, &layer->shapes)
        for (int y = (int)shape->corners[0].y; y < shape->corners[2].y; y++)
            for (int x = (int)shape->corners[0].x; x < shape->corners[2].x; x++)
                cells[y * SIDE + x] -= (int)strtol(shape->marks.items->value, NULL, 10);
    for (size_t i = 0; i < COUNT(cells); i++)
        ck_assert_int_eq(cells[i], 0);
}
END_TEST

#define APART(name) NAMED(name, "'layerInstances':null,'externalRelPath':'p/" name ".ldtkl'")

/* The last level's file is missing, which matters only if it is asked for. */
static void add_worlds(void) {
    add_project(PROJECT("", "'levels':[],'worlds':[{'identifier':'Up','levels':["   //
                        NAMED("Dry", LAYERS(CELLS("", "2,0,0,0"))) "," APART("Wet") //
                        "]},{'identifier':'Down','levels':[" APART("Art") "," APART("Lost") "]}]"));
    test_add_text("p/Wet.ldtkl", NAMED("Wet", LAYERS(CELLS("", "2,2,7,7"))));
    test_add_text("p/Art.ldtkl", NAMED("Art", LAYERS(TILES("", TILE("")))));
}

static const struct {
    const char *tilemap, *water, *level;
} choices[] = {
    {"'p.ldtk'", "true", "Wet"},
    {"'p.ldtk'", "false", "Wet"},
    {"'p.ldtk'", "{'where':{'class':'Deep'}}", "Art"},
    {"{'file':'p.ldtk','level':0}", "true", "Dry"},
    {"{'file':'p.ldtk','level':2}", "true", "Art"},
    {"{'file':'p.ldtk','level':'art'}", "true", "Art"},
    {"{'file':'p.ldtk','level':'id-Art'}", "true", "Art"},
    {"{'file':'p.ldtk','level':'Down/Art'}", "true", "Art"},
    {"'p/Art.ldtkl'", "true", "Art"},
};

START_TEST(a_level_is_chosen) {
    add_worlds();
    const struct map *map = read_map(choices[_i].tilemap, choices[_i].water);
    ck_assert_str_eq(map->level, choices[_i].level);
    ck_assert_str_eq(names_join(test_scope(), &map->levels), "\"Dry\", \"Wet\", \"Art\", \"Lost\"");
}
END_TEST

START_TEST(a_level_finds_a_project_that_is_saved_as_json) {
    test_add_text("q.json", PROJECT("", "'levels':[" APART("Wet") "]"));
    test_add_text("q/Wet.ldtkl", NAMED("Wet", LAYERS(CELLS("", "2,2,7,7"))));
    ck_assert_uint_eq(*image_at(test_render_still("{'tilemap':'q/Wet.ldtkl','water':false}"), 0, 7),
                      BLUE);
}
END_TEST

START_TEST(without_water_the_first_level_is_taken) {
    add_project(PROJECT("", "'levels':[" NAMED("A", LAYERS(CELLS("", "2,2,2,2"))) "," //
                        NAMED("B", LAYERS(CELLS("", "2,2,2,2"))) "]"));
    ck_assert_str_eq(read_map("'p.ldtk'", "true")->level, "A");
}
END_TEST

static const struct {
    const char *project, *tilemap, *words;
} faults[] = {
    {NULL, "{'file':'p.ldtk','level':'Wat'}", "Did you mean \"Wet\"?"},
    {NULL, "{'file':'p.ldtk','level':4}", "\"Dry\", \"Wet\", \"Art\", \"Lost\""},
    {NULL, "{'file':'p.ldtk','level':'Lost'}", "Lost.ldtkl"},
    {NULL, "{'file':'art/t.png','level':0}", "Only an LDtk project"},
    {NULL, "{'file':'p.ldtk','hide':['Walls']}", "\"Cells\""},
    {ONE(LAYERS(TILES("'overrideTilesetUid':9,", TILE("")))), "'p.ldtk'", "with uid 9"},
    {NAMED("A", LAYERS("")), "'p.ldtk'", "Give the .ldtk file"},
    {PROJECT("", "'levels':[]"), "'p.ldtk'", "no levels"},
    {ONE("'layerInstances':null"), "'p.ldtk'", "neither layers nor a file"},
    {ONE(LAYERS(CELLS("'__opacity' : null,", "2,2,2,2"))), "'p.ldtk'",
     "\"__opacity\" is null. Make it a number"},
    {ONE(LAYERS(CELLS("'__opacity':'0,5',", "2,2,2,2"))), "'p.ldtk'", "\"__opacity\" is \"0,5\"."},
    {ONE(LAYERS(CELLS("'visible':0,", "2,2,2,2"))), "'p.ldtk'", "Make it true or false"},
    {ONE(LAYERS(CELLS("", "2,2,[2],2"))), "'p.ldtk'", "An item of this list is a list"},
    {ONE(LAYERS(TILES("'gridTiles':{},", ""))), "'p.ldtk'", "\"gridTiles\" is an object"},
    {ONE(LAYERS(CELLS("'__type':'entities',", ""))), "'p.ldtk'", "Make it one of \"Tiles\""},
    {SHOWN("cover", WIDE), "'p.ldtk'", "\"tileRenderMode\" is \"cover\""},
    {PICTURE("'bgPos':'repeat'"), "'p.ldtk'", "\"bgPos\" is \"repeat\""},
    {ONE(LAYERS(CELLS("", "2,2,2"))), "'p.ldtk'", "holds 3 values"},
    {ONE(LAYERS(CELLS("'__gridSize':0,", ""))), "'p.ldtk'", "__gridSize"},
    {ONE(LAYERS(CELLS("'__cWid':30000,'__cHei':30000,", "1"))), "'p.ldtk'", "limit"},
    {ONE(LAYERS(TILES("", "{'coordId':0,'tileId':1}"))), "'p.ldtk'", "before LDtk 0.5"},
    {SHOWN("Repeat", "'px':[0,0],'width':1e9,'height':1e9"), "'p.ldtk'", "limit"},
    {"{'__header__':{'fileType':'LDtk Project JSON'},'jsonVersion':'1.5.3','defs':{", "'p.ldtk'",
     "ends too early"},
};

START_TEST(faults_are_explained) {
    add_worlds();
    if (faults[_i].project)
        add_project(faults[_i].project);
    struct error error = test_render_error("{'tilemap':%s,'water':false}", faults[_i].tilemap);
    assert_contains(error.detail, faults[_i].words);
}
END_TEST

START_TEST(layers_of_every_form_can_be_hidden) {
    const char *const tilemaps[] = {
        "{'file':'p.ldtk','hide':['CELLS']}",
        "{'file':'m.tmx','hide':'\xc3\xa9tage'}",
        ("{'tileset':'art/t.png','tile_size':4,'hide':['top'],"
         "'layers':[[[6]],{'name':'Top','tiles':[[1]]}]}"),
    };
    add_project(ONE(LAYERS(CELLS("", "2,2,2,2") "," TILES("", TILE("")))));
    test_add_text("m.tmx",
                  "<map width='1' height='1' tilewidth='4' tileheight='4'><tileset firstgid='1' "
                  "tilewidth='4' tileheight='4'><image source='art/t.png'/></tileset>"
                  "<layer><data encoding='csv'>6</data></layer><group name='\xc3\x89tage'>"
                  "<layer><data encoding='csv'>1</data></layer></group></map>");
    ck_assert_uint_eq(test_render_still("{'tilemap':%s,'water':false}", tilemaps[_i])->pixels[0],
                      ART(4, 4));
    const struct map *map = read_map(tilemaps[_i], "false");
    ck_assert(map->layers.count == 2 && map->layers.items[1].hidden);
}
END_TEST

START_TEST(a_broken_level_matters_only_if_none_suits) {
    add_project(PROJECT("",
                        "'levels':[" APART("Lost") "," NAMED("Cut", LAYERS(CELLS("", "2"))) "," //
                        NAMED("Wet", LAYERS(CELLS("", "2,2,7,7"))) "]"));
    ck_assert_str_eq(read_map("'p.ldtk'", "true")->level, "Wet");
    assert_contains(
        test_render_error("{'tilemap':'p.ldtk','water':{'where':{'class':'Deep'}}}").detail,
        "Lost.ldtkl");
}
END_TEST

START_TEST(intgrid_water_may_share_a_layer_with_walls) {
    add_project(ONE(
        LAYERS(LAYER("Cells", "'layerDefUid':10,'intGridCsv':[2,2,2,7],'__tilesetDefUid':1,"
                              "'autoLayerTiles':[{'px':[0,0],'src':[0,0]},{'px':[4,0],'src':[0,0]},"
                              "{'px':[0,4],'src':[0,0]},{'px':[4,4],'src':[4,0]}]"))));
    struct image *atlas = test_image(16, 16, rgba(50, 110, 200, 255)); /* the walls are blue too */
    test_fill(atlas, (struct rect){4, 0, 4, 1}, RED);
    test_add_image("art/t.png", atlas);
    struct image *expected = test_image(8, 8, PIXEL_BLACK);
    test_fill(expected, (struct rect){4, 5, 4, 3}, PIXEL_WHITE);
    const char *const waters[] = {"{'where':{'intgrid':'water'}}", "{'where':{'intgrid':7}}",
                                  "true"};
    assert_same_image(
        test_render_still("{'tilemap':'p.ldtk','water':%s,'output':{'show':'mask'}}", waters[_i]),
        expected);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("ldtk");
    tcase_add_loop_test(tests, a_level_looks_as_in_the_editor, 0, COUNT(pixels));
    tcase_add_test(tests, tiles_values_and_entities_carry_marks);
    tcase_add_loop_test(tests, shapes_cover_each_cell_once, 0, 12);
    tcase_add_loop_test(tests, a_level_is_chosen, 0, COUNT(choices));
    tcase_add_test(tests, a_level_finds_a_project_that_is_saved_as_json);
    tcase_add_test(tests, without_water_the_first_level_is_taken);
    tcase_add_loop_test(tests, faults_are_explained, 0, COUNT(faults));
    tcase_add_loop_test(tests, layers_of_every_form_can_be_hidden, 0, 3);
    tcase_add_test(tests, a_broken_level_matters_only_if_none_suits);
    tcase_add_loop_test(tests, intgrid_water_may_share_a_layer_with_walls, 0, 3);
    Suite *suite = suite_create("ldtk");
    suite_add_tcase(suite, tests);
    return suite;
}
