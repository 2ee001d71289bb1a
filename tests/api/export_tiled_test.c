/* The export for Tiled, read back with tarn's own reader. */
#include "api/export/tiled.h"
#include "api/files/bytes.h"
#include "api/output/encode.h"
#include "api/scene/read.h"
#include "tests/support/sketch.h"

#include <fnmatch.h>

#define SCENE(output)                                                                              \
    "{'tilemap': '%s', 'water': {'where': {'tiles': [2]}}, 'output': {'frames': 4, "               \
    "'fps': 4" output "}}"
#define TILESET(image)                                                                             \
    "name='art' tilewidth='16' tileheight='16'><image source='" image "'/></tileset>"
#define POND "<layer name='pond' width='2' height='1'><data encoding='csv'>1,2</data></layer>"
#define MAP "<map width='2' height='1' tilewidth='16' tileheight='16' nextlayerid = '7'>"
#define JSON_MAP                                                                                   \
    "'tilewidth': 16, 'tileheight': 16, 'width': 2, 'height': 1, 'nextlayerid': 7, 'tilesets': "   \
    "[{'firstgid': 1, 'tilewidth': 16, 'tileheight': 16, 'image': '../tiles.png'}]"

static struct renderer *renderer(void) {
    static struct renderer *only;
    return only = only ? only : renderer_create(test_scope(), DEVICE_CPU);
}

static const struct scene *read_scene(struct request request) {
    return scene_read(test_scope(), catalog_create_with(test_scope(), NULL),
                      scope_copy(test_scope(), &request, sizeof request));
}

static struct bytes joined(struct pieces pieces) {
    struct text text = {.scope = test_scope()};
    vector_each (piece, &pieces)
        text_add_bytes(&text, piece->data, piece->size);
    return (struct bytes){(const uint8_t *)text_string(&text), text.size};
}

static struct frames render(struct request request) {
    return test_decode(joined(scene_encode(test_scope(), renderer(), read_scene(request)).pieces));
}

static struct export_files export(struct request request) {
    return export_for_tiled(test_scope(), renderer(),
                            scene_prepare(test_scope(), read_scene(request)), NULL);
}

static const char *name_of(struct export_files files, const char *pattern) {
    vector_each (file, &files)
        if (fnmatch(pattern, file->name, 0) == 0)
            return file->name;
    ck_abort_msg("There is no %s.", pattern);
    return "";
}

static const char *text_of(struct export_files files, const char *name) {
    vector_each (file, &files)
        if (strcmp(file->name, name) == 0)
            return (const char *)joined(file->content).data;
    ck_abort_msg("There is no %s.", name);
    return "";
}

/* From the exported files alone, and by their exact paths. */
static struct frames play(struct export_files files, const char *map, const char *frames) {
    const char *folder = test_folder();
    vector_each (file, &files) {
        ck_assert(*file->name != '/' && !strstr(file->name, "..") && !strstr(file->name, "/."));
        test_write(folder, file->name, joined(file->content));
    }
    struct request request =
        request_from_path(test_scope(), scope_format(test_scope(), "%s/%s", folder, map));
    vector_push(test_scope(), &request.overrides, {"water", "false"});
    vector_push(test_scope(), &request.overrides, {"output.frames", frames});
    vector_push(test_scope(), &request.overrides, {"output.fps", frames});
    struct frames played = render(request);
    ck_assert_uint_eq(bundle_missed(request.files).count, 0);
    return played;
}

static struct export_files assert_plays_as_previewed(const char *map) {
    const struct export_files files = export(test_request(SCENE(""), map));
    const struct frames played = play(files, path_name(map), "4"),
                        preview = render(test_request(SCENE(""), map));
    ck_assert_int_gt(test_difference(&preview.images[0], &preview.images[1]).count, 0);
    for (int i = 0; i < 4; i++)
        assert_same_image(&played.images[i], &preview.images[i]);
    return files;
}

static void add_tiles(void) {
    sketch_add(&(struct sketch){{{"ground", ".~"}}});
}

static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};

START_TEST(plays_as_previewed_on_every_grid) {
    sketch_add(&(struct sketch){
        {{"ground", "...../.~~~./.~~~./.~~~./....."}, {"over", "     /     /=====/  o  /     "}},
        .orientation = orientations[_i]});
    assert_plays_as_previewed("map.tmx");
}

static const struct {
    const char *name, *text, *kept;
} maps[] = {
    {"maps/a&\xc3\xa9<.tmx",
     "\xef\xbb\xbf\n<?xml version='1.0'?>" MAP
     "<!-- a note --><tileset firstgid='1' " TILESET("../tiles.png") POND "</map>",
     "nextlayerid = \"8\"><!-- a note -->"},
    {"group.tmx",
     MAP "<tileset firstgid='1' " TILESET(
         "tiles.png") "<group offsetx='0' opacity='0.5'>" POND
                      "<objectgroup/></group><objectgroup name='last'/></map>",
     "</layer><objectgroup name=\"last\"/>"},
    {"endless.tmx",
     "<map infinite='1' tilewidth='16' tileheight='16'><tileset firstgid='1' " TILESET(
         "tiles.png") "<layer><data encoding='csv'><chunk x='-17' y='-3' width='3' "
                      "height='1'>2,2,1</chunk></data></layer></map>",
     "<chunk x=\"-32\" y=\"-16\""},
    {"maps/last.tmj", "{" JSON_MAP ", 'layers': [{'type': 'tilelayer', 'data': [1,  2]}]}",
     "\"data\": [1,  2]}"},
    {"maps/endless.tmj",
     "{" JSON_MAP ", 'infinite': true, 'layers': [{'type': 'tilelayer', 'chunks': [{'x': -1, 'y': "
     "20, 'width': 3, 'height': 1, 'data': [2, 2, 1]}]}, {'type': 'objectgroup'}]}",
     "\"nextlayerid\": 8"},
};

START_TEST(adds_to_the_text_of_any_map) {
    add_tiles();
    test_add_text(maps[_i].name, "%s", maps[_i].text);
    const struct export_files files = assert_plays_as_previewed(maps[_i].name);
    assert_contains(text_of(files, path_name(maps[_i].name)), maps[_i].kept);
}

START_TEST(what_hangs_over_the_water_stays_over_it) {
    add_tiles();
    test_add_text("map.tmx", MAP "<tileset firstgid='1' " TILESET("tiles.png") POND
                  "<layer name='mist' opacity='0.5'><data encoding='csv'>0,8</data></layer></map>");
    const char *copy = text_of(assert_plays_as_previewed("map.tmx"), "map.tmx");
    const char *water = strstr(copy, "<layer id=\"7\" name=\"tarn water\"");
    ck_assert(strstr(copy, "pond") < water && water < strstr(copy, "mist"));
}

START_TEST(takes_along_the_files_that_the_map_names) {
    add_tiles();
    test_add_image("maps/map-water.png", test_image(16, 16, PIXEL_WHITE));
    test_add_image("maps/.git/unused.png", test_image(16, 16, PIXEL_BLACK));
    test_add_text("maps/notes.txt", "No picture.");
    test_add_text("sets/art.tsx", "<tileset " TILESET("../tiles.png"));
    test_add_text("maps/things/lily.tx",
                  "<template><tileset firstgid='1' source='../../sets/art.tsx'/><object gid='11' "
                  "width='16' height='16'/></template>");
    test_add_text(
        "maps/map.tmx", MAP
        "<tileset firstgid='1' source='../sets/art.tsx'/>"
        "<tileset firstgid='100' " TILESET("notes.txt") "<tileset firstgid='110' " TILESET(
            "lost.png") "<tileset firstgid='120' " TILESET(".git/unused.png") "<tileset "
                                                                              "firstgid='130'"
                                                                              " " TILESET("map-"
                                                                                          "water."
                                                                                          "png")
                                                                                  POND
        "<objectgroup><object template='things/lily.tx' x='16' y='16'/></objectgroup></map>");
    const struct export_files files = assert_plays_as_previewed("maps/map.tmx");
    ck_assert_uint_eq(files.count, 8);
    const char *set = name_of(files, "outside/sets/art-*.tsx");
    assert_contains(text_of(files, name_of(files, "things/lily-*.tx")),
                    scope_format(test_scope(), "\"../%s\"", set));
    assert_contains(
        text_of(files, set),
        scope_format(test_scope(), "\"../%s\"", path_name(name_of(files, "outside/tiles-*.png"))));
    assert_contains(text_of(files, "map.tmx"), "<tileset firstgid=\"131\" name=\"tarn water\"");
}

/* Against a render with the same repeating patterns, in which no tile stands in for another. */
START_TEST(open_sea_is_shared_without_seams) {
    struct text rows = {.scope = test_scope()};
    rect_each (x, y, ((struct rect){0, 0, 36, 24}))
        text_add(&rows, "%s%c", !x && y ? "/" : "", x == 20 && y == 15 ? '.' : '~');
    sketch_add(&(struct sketch){{{"ground", text_string(&rows)}}});
    const struct export_files files = export(test_request(SCENE(""), "map.tmx"));
    int tiles = 0;
    for (const char *at = text_of(files, "map.tmx"); (at = strstr(at, "<animation>")); at++)
        tiles++;
    ck_assert_int_gt(tiles, 16 * 16);
    ck_assert_int_le(tiles, 16 * 16 + 7 * 7);

    const struct frames played = play(files, "map.tmx", "4");
    struct scene scene = *read_scene(test_request(SCENE(""), "map.tmx"));
    scene.output.repeat = (struct point){256, 256};
    const struct frames whole =
        test_decode(joined(scene_encode(test_scope(), renderer(), &scene).pieces));
    for (int i = 0; i < 4; i++)
        ck_assert_int_lt(test_difference(&played.images[i], &whole.images[i]).count, 200);
}

START_TEST(keeps_fewer_frames_and_the_length_of_the_loop) {
    sketch_add(&(struct sketch){{{"ground", "~~~~~~~~/~~~~~~~~/~~~~~~~~"}}});
    test_override("output.frames", "701");
    test_override("output.fps", "100");
    const struct export_files files = export(test_request(SCENE(""), "map.tmx"));
    assert_contains(text_of(files, "README.md"), "24 tiles of 351 frames");
    long total = 0;
    for (const char *at = text_of(files, "map.tmx"); (at = strstr(at, "duration=\"")); at++)
        total += strtol(at + strlen("duration=\""), NULL, 10);
    ck_assert_int_eq(total, 24 * 7010L);
}

static void try_export(struct scope *scope, void *context) {
    engine_render(scope, test_engine(), context);
}

static const char *const refusals[][3] = {
    {"tilemap", "tiles.png", "needs a Tiled map"},
    {"output.scale", "2", "output.scale"},
    {"output.loop", "false", "output.loop"},
    {"output.region", "[0,0,8,8]", "output.region"},
    {"output.show", "water", "output.show"},
    {"output.palette", "map", "output.palette"},
    {"output.max_bytes", "9", "output.max_bytes"},
    {"water", "false", "no water"},
    {"light.time", "night", "cannot do light"},
    {"sprites", "[{\"image\": \"tiles.png\", \"x\": 1, \"y\": 1}]", "sprites"},
};

START_TEST(refuses_by_name) {
    add_tiles();
    test_override("water.where", "{\"rect\": [0, 0, 8, 8]}"); /* which a plain image has too */
    test_override(refusals[_i][0], refusals[_i][1]);
    struct request request = test_request(SCENE(""), "map.tmx");
    request.target = "tiled";
    assert_contains(test_failure(try_export, &request).detail, refusals[_i][2]);
}

START_TEST(parallax_is_refused_only_for_the_waters_layer) {
    add_tiles();
    test_add_text(
        "sky.tmx",
        MAP "<tileset firstgid='1' " TILESET(
            "tiles.png") "<layer parallaxx='0.5'><data encoding='csv'>1,1</data></layer>" POND
                         "</map>");
    test_add_text("far.tmx", MAP "<tileset firstgid='1' " TILESET(
                                 "tiles.png") "<group parallaxy='0.5'>" POND "</group></map>");
    assert_plays_as_previewed("sky.tmx");
    struct request request = test_request(SCENE(""), "far.tmx");
    request.target = "tiled";
    assert_contains(test_failure(try_export, &request).detail, "\"pond\", which has parallax");
}

START_TEST(names_the_layer_that_shows_above_a_waterline) {
    sketch_add(&(struct sketch){
        {{"land", "      /      /.    ./......"}, {"old sea", "      /      / ~~~~ /      "}},
        .attributes = _i ? "backgroundcolor='#c0e0f0'" : ""});
    test_override("water.style", "side");
    const char *readme = text_of(export(test_request(SCENE(""), "map.tmx")), "README.md");
    ck_assert_int_eq(strstr(readme, "too:\n\n    old sea\n\n") != NULL, !_i);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("export_tiled");
    TCase *tests = tcase_create("tiled");
    tcase_add_loop_test(tests, plays_as_previewed_on_every_grid, 0, COUNT(orientations));
    tcase_add_loop_test(tests, adds_to_the_text_of_any_map, 0, COUNT(maps));
    tcase_add_test(tests, what_hangs_over_the_water_stays_over_it);
    tcase_add_test(tests, takes_along_the_files_that_the_map_names);
    tcase_add_test(tests, open_sea_is_shared_without_seams);
    tcase_add_test(tests, keeps_fewer_frames_and_the_length_of_the_loop);
    tcase_add_loop_test(tests, refuses_by_name, 0, COUNT(refusals));
    tcase_add_test(tests, parallax_is_refused_only_for_the_waters_layer);
    tcase_add_loop_test(tests, names_the_layer_that_shows_above_a_waterline, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
