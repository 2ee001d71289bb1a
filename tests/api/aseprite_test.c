#include "api/aseprite/document.h"
#include "api/files/image.h"
#include "api/scene/read.h"
#include "tests/support/frames.h"

#include <libdeflate.h>
#include <string.h>

#define RED 0xff0000ffU
#define GREEN 0xff00ff00U
#define BLUE 0xffff0000U

struct buffer {
    uint8_t data[2048];
    size_t size, frame; /* where the last frame starts */
};

static void put(struct buffer *file, size_t size, uint64_t value) {
    memcpy(file->data + file->size, &value, size < sizeof value ? size : sizeof value);
    file->size += size;
}

static void add_to(struct buffer *file, size_t at, uint32_t amount) {
    uint32_t value = 0;
    memcpy(&value, file->data + at, sizeof value);
    value += amount;
    memcpy(file->data + at, &value, sizeof value);
}

/* Each field is its size in bytes, and then its value. */
#define FIELDS(...)                                                                                \
    (const uint32_t[]) {                                                                           \
        __VA_ARGS__, 0                                                                             \
    }

static void put_fields(struct buffer *file, const uint32_t *fields) {
    for (; *fields; fields += 2)
        put(file, fields[0], fields[1]);
}

static void add_frame(struct buffer *file, uint32_t milliseconds) {
    file->frame = file->size;
    file->data[6]++;
    put_fields(file, FIELDS(4, 16, 2, 0xf1fa, 2, 0, 2, milliseconds, 6, 0));
}

/* Of 2x2 pixels, in which index 1 is transparent. */
static struct buffer *start_file(uint32_t bits) {
    struct buffer *file = NEW(test_scope(), struct buffer, 1);
    put_fields(file, FIELDS(4, 0, 2, 0xa5e0, 2, 0, 2, 2, 2, 2, 2, bits, 4, 3, 10, 100, 100, 1));
    add_frame(file, 50);
    return file;
}

static void add_chunk(struct buffer *file, uint32_t type, const uint32_t *fields,
                      const void *packed, size_t size) {
    size_t start = file->size;
    put_fields(file, FIELDS(4, 0, 2, type));
    put_fields(file, fields);
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    size_t length =
        packed ? libdeflate_zlib_compress(packer, packed, size, file->data + file->size, 256) : 0;
    libdeflate_free_compressor(packer);
    if (type == 0x2023)
        add_to(file, file->size - 4, length);
    file->size += length;
    add_to(file, start, file->size - start);
    add_to(file, file->frame, file->size - start);
    add_to(file, file->frame + 12, 1);
}

static void add_layer(struct buffer *file, uint32_t flags, uint32_t type, uint32_t depth,
                      uint32_t opacity) {
    add_chunk(file, 0x2004, FIELDS(2, flags, 2, type, 2, depth, 6, 0, 4, opacity, 6, 0), NULL, 0);
}

#define CEL(layer, x, type, z) 2, layer, 2, (uint16_t)(x), 2, 0, 1, 255, 2, type, 7, (uint16_t)(z)

static void add_dot(struct buffer *file, uint32_t layer, int z, pixel color) {
    add_chunk(file, 0x2005, FIELDS(CEL(layer, 0, 0, z), 2, 1, 2, 1, 4, color), NULL, 0);
}

static struct bytes bytes_in(const struct buffer *file) {
    return (struct bytes){file->data, file->size};
}

static const pixel *decode(const struct buffer *file) {
    return image_decode(test_scope(), &(struct file){"a.aseprite", bytes_in(file)})->pixels;
}

START_TEST(a_packed_cel_is_cut_to_the_canvas) {
    struct buffer *file = start_file(32);
    add_layer(file, 1, 0, 0, 255);
    add_chunk(file, 0x2005, FIELDS(CEL(0, -1, 2, 0), 2, 2, 2, 1), (pixel[]){RED, GREEN}, 8);
    ck_assert_mem_eq(decode(file), ((pixel[]){GREEN, 0, 0, 0}), 16);
}
END_TEST

START_TEST(grey_has_alpha) {
    struct buffer *file = start_file(16);
    add_layer(file, 1, 0, 0, 255);
    add_dot(file, 0, 0, 0x8040);
    ck_assert_uint_eq(*decode(file), 0x80404040U);
}
END_TEST

START_TEST(one_index_is_clear_except_in_the_background) {
    struct buffer *file = start_file(8);
    bool background = _i & 1;
    if (_i == 0 || _i == 1)
        add_chunk(file, 0x2019, FIELDS(4, 2, 4, 0, 12, 1, 2, 1, 4, RED, 2, 0, 2, 0, 4, BLUE), NULL,
                  0);
    else if (_i == 2)
        add_chunk(file, 0x0004, FIELDS(2, 1, 1, 0, 1, 2, 3, RED, 3, BLUE), NULL, 0);
    else
        add_chunk(file, 0x0011, FIELDS(2, 1, 1, 0, 1, 2, 3, 63, 3, 63 << 16), NULL, 0);
    add_layer(file, background ? 9 : 1, 0, 0, 255);
    add_chunk(file, 0x2005, FIELDS(CEL(0, 0, 2, 0), 2, 2, 2, 1), "\0\1", 2);
    ck_assert_uint_eq(decode(file)[0], RED);
    ck_assert_uint_eq(decode(file)[1], background ? BLUE : 0);
}
END_TEST

START_TEST(groups_pass_down_visibility_and_opacity) {
    struct buffer *file = start_file(32);
    add_layer(file, 0, 1, 0, 255);
    add_layer(file, 1, 0, 1, 255);
    add_layer(file, 1, 1, 0, 128);
    add_layer(file, 1, 0, 1, 128);
    add_layer(file, 65, 0, 0, 255); /* a reference */
    add_dot(file, 1, 0, RED);
    add_dot(file, 3, 0, GREEN);
    add_dot(file, 4, 0, BLUE);
    ck_assert_uint_eq(*decode(file), with_alpha(GREEN, 64));
}
END_TEST

START_TEST(a_cel_can_leave_the_order_of_its_layer) {
    struct buffer *file = start_file(32);
    add_layer(file, 1, 0, 0, 255);
    add_layer(file, 1, 0, 0, 255);
    add_dot(file, 1, 0, GREEN);
    add_dot(file, 0, _i, RED);
    ck_assert_uint_eq(*decode(file), _i ? RED : GREEN);
}
END_TEST

static struct buffer *tilemap_file(uint32_t flips) {
    struct buffer *file = start_file(32);
    add_chunk(file, 0x2023, FIELDS(4, 0, 4, 6, 4, 2, 2, 2, 2, 2, 22, 0),
              (pixel[]){0, 0, 0, 0, RED, GREEN, BLUE, 0}, 32);
    add_layer(file, 1, 2, 0, 255);
    add_chunk(file, 0x2005,
              FIELDS(CEL(0, 0, 3, 0), 2, 1, 2, 1, 2, 32, 4, 255, 4, 256, 4, 512, 14, 1024),
              &(uint32_t){1 | flips << 8}, 4);
    return file;
}

START_TEST(tilemaps_are_drawn_with_their_flips) {
    const pixel second[] = {GREEN, RED, 0, BLUE, BLUE};
    ck_assert_uint_eq(decode(tilemap_file(_i))[1], second[_i]);
}
END_TEST

START_TEST(blend_modes_mix_colours) {
    const pixel under = 0xff204080U, over = 0xff404040U;
    ck_assert_uint_eq(ase_blend(under, over, 1, 255), 0xff081020U);  /* multiply */
    ck_assert_uint_eq(ase_blend(under, over, 4, 255), 0xff204040U);  /* darken */
    ck_assert_uint_eq(ase_blend(under, over, 13, 255), 0xff505050U); /* saturation */
    ck_assert_uint_eq(ase_blend(under, over, 15, 255), 0xff103070U); /* luminosity */
    ck_assert_uint_eq(ase_blend(under, over, 16, 255), 0xff6080c0U); /* addition */
    ck_assert_uint_eq(ase_blend(under, over, 17, 255), 0xff000040U); /* subtract */
    ck_assert_uint_eq(ase_blend(under, over, 18, 255), 0xff80ffffU); /* divide */
    for (int mode = 0; mode <= 18; mode++)
        ck_assert_uint_eq(ase_blend(0, over, mode, 255), over);
}
END_TEST

static void try_decoding(struct scope *scope, void *bytes) {
    image_decode(scope, &(struct file){"a.aseprite", *(struct bytes *)bytes});
}

START_TEST(a_file_that_is_cut_off_is_refused) {
    const struct buffer *file = tilemap_file(0);
    for (size_t size = 0; size < file->size; size++) {
        struct bytes part = {scope_copy(test_scope(), file->data, size), size};
        ck_assert_int_eq(test_failure(try_decoding, &part).code, ERROR_BAD_IMAGE);
    }
}
END_TEST

#define SCENE "{'tilemap':'t.png','water':false,'sprites':[{%s}]}"

static const struct tile *tile_of(const char *sprite) {
    struct request request = test_request(SCENE, sprite);
    return scene_read(test_scope(), test_catalog(), &request)->sprites.items[0].tile;
}

START_TEST(a_sprite_plays_a_tag_of_the_file) {
    struct buffer *file = start_file(32);
    add_layer(file, 1, 0, 0, 255);
    add_chunk(file, 0x2018, FIELDS(10, 1, 2, 1, 2, 2, 13, 1, 2, 1, 1, 'x'), NULL, 0);
    add_dot(file, 0, 0, RED);
    add_frame(file, 0);
    add_dot(file, 0, 0, GREEN);
    add_frame(file, 250);
    add_chunk(file, 0x2005, FIELDS(CEL(0, 0, 1, 0), 2, 0), NULL, 0);
    test_add_image("t.png", test_gradient(8, 8));
    test_add_file("a.aseprite", bytes_in(file));
    const struct tile *tile = tile_of("'image':'a.aseprite','tag':'x'");
    ck_assert_int_eq(tile->cel_count, 2);
    ck_assert(cel_pixel(&tile->cels[0], 0, 0) == RED && tile->cels[0].seconds == 0.25);
    ck_assert(cel_pixel(&tile->cels[1], 0, 0) == GREEN && tile->cels[1].seconds == 0.1);
    ck_assert_int_eq(tile_of("'image':'a.aseprite'")->cel_count, 3);
    ck_assert_int_eq(tile_of("'image':'a.aseprite','frames':2")->width, 1);
}
END_TEST

#define FRAME(x) "{'frame':{'x':" #x ",'y':0,'w':1,'h':1},'duration':" #x "0}"
#define LIST "[" FRAME(1) "," FRAME(2) "," FRAME(3) "," FRAME(4) "]"
#define HASH "{'z':" FRAME(1) ",'a':" FRAME(2) ",'a':" FRAME(3) ",'10':" FRAME(4) "}"
#define TAGGED(frames, tag)                                                                        \
    "{'frames':" frames ",'meta':{'image':'t.png','frameTags':[{'name':'swim'," tag "}]}}"
#define GAPS                                                                                       \
    "{'d2 0.ase':" FRAME(1) ",'d2 2.ase':" FRAME(2) ",'d2 3.ase':" FRAME(3) ",'d2 5.ase':" FRAME(  \
        4) "}"
#define FROM_ONE "{'d 1.ase':" FRAME(1) ",'d 2.ase':" FRAME(2) ",'d 3.ase':" FRAME(3) "}"
#define MADE_BY(version, frames, tag)                                                              \
    "{'frames':" frames ",'meta':{'version':'" version "','frameTags':[{'name':'swim'," tag "}]}}"
#define SWIM "'image':'t.aseprite.json','tag':'swim'"

static void add_sheet(const char *text) {
    test_add_image("t.png", test_gradient(8, 8));
    test_add_text("t.aseprite.json", "%s", text);
}

static const struct {
    const char *sheet, *sprite, *order;
} plays[] = {
    {TAGGED(LIST, "'from':1,'to':3,'direction':'forward'"), SWIM, "234"},
    {TAGGED(HASH, "'from':1,'to':3,'direction':'reverse'"), SWIM, "432"},
    {TAGGED(HASH, "'from':0,'to':3,'direction':'pingpong'"), SWIM, "123432"},
    {TAGGED(LIST, "'from':1,'to':3,'direction':'pingpong_reverse'"), SWIM, "4323"},
    {TAGGED(LIST, "'from':2,'to':2,'direction':'pingpong'"), SWIM, "3"},
    {TAGGED(LIST, "'from':'1','to':'2'"), SWIM, "23"},
    {TAGGED(GAPS, "'from':3,'to':5"), SWIM, "34"},
    {TAGGED(GAPS, "'from':1,'to':4"), SWIM, "23"},
    {MADE_BY("1.3.2-x64", GAPS, "'from':2,'to':3"), SWIM, "23"},
    {MADE_BY("1.2.16", GAPS, "'from':2,'to':3"), SWIM, "34"},
    {MADE_BY("1.3.2-x64", FROM_ONE, "'from':1,'to':2"), SWIM, "23"},
    {MADE_BY("1.3.2-x64", FROM_ONE, "'from':2,'to':3"), SWIM, "23"},
    {"{'frames':" HASH "}", "'image':'t.aseprite.json'", "1234"},
};

START_TEST(a_sheet_plays_in_order) {
    add_sheet(plays[_i].sheet);
    const struct tile *tile = tile_of(plays[_i].sprite);
    ck_assert_int_eq(tile->cel_count, strlen(plays[_i].order));
    for (int i = 0; i < tile->cel_count; i++) {
        int frame = plays[_i].order[i] - '0';
        ck_assert_int_eq(tile->cels[i].source.x, frame);
        ck_assert_double_eq_tol(tile->cels[i].seconds, frame / 100.0, 1e-9);
    }
}
END_TEST

START_TEST(a_trimmed_frame_keeps_its_place) {
    add_sheet("{'frames':[{'frame':{'x':0,'y':0,'w':1,'h':1},'spriteSourceSize':{'x':3,'y':1},"
              "'sourceSize':{'w':4,'h':4}}],'meta':{'image':'dot.png'}}");
    test_add_image("dot.png", test_image(1, 1, BLUE));
    struct rect dot =
        test_bounds_of(test_render_still(SCENE, "'image':'t.aseprite.json','x':4,'y':8"), BLUE);
    ck_assert(dot.x == 5 && dot.y == 5 && rect_area(dot) == 1);
}
END_TEST

START_TEST(a_bare_name_finds_the_one_image_of_that_size) {
    const char *const sheet =
        "{'frames':[" FRAME(1) "],'meta':{'image':'d.png','size':{'w':%d,'h':2}}}";
    test_add_image("t.png", test_gradient(8, 8));
    test_add_image("img/d.png", test_image(4, 2, BLUE));
    test_add_text("data/d.json", sheet, 4);
    test_add_text("data/other.json", sheet, 5);
    ck_assert_uint_eq(cel_pixel(tile_of("'image':'data/d.json'")->cels, 0, 0), BLUE);
    struct request request = test_request(SCENE, "'image':'data/d.json'");
    scene_read(test_scope(), test_catalog(), &request);
    ck_assert_uint_eq(bundle_guesses(request.files).count, 1);
    ck_assert_str_eq(bundle_guesses(request.files).items->file, "img/d.png");
    ck_assert_int_eq(test_render_error(SCENE, "'image':'data/other.json'").code,
                     ERROR_MISSING_FILE);
    test_add_image("old/d.png", test_image(4, 2, RED));
    assert_contains(test_render_error(SCENE, "'image':'data/d.json'").detail, "could be any of");
}
END_TEST

START_TEST(on_the_disk_an_image_is_sought_close_by) {
    const char *folder = test_folder();
    const char *const paths[] = {"a/b/img/d.png", "a/b/d.png", "a/b/data/img/d.png", "a/d.png"};
    const char *sheet = test_write_text(folder, "a/b/data/d.json", "{}");
    const char *image = test_write_text(folder, paths[_i], "");
    struct names found = bundle_seek(bundle_create_on_disk(test_scope()), "d.png", sheet);
    ck_assert_uint_eq(found.count, _i < 3);
    vector_each (path, &found)
        ck_assert_str_eq(*path, image);
}
END_TEST

START_TEST(inner_padding_is_no_part_of_a_frame) {
    add_sheet("{'frames':[{'frame':{'x':1,'y':0,'w':7,'h':6},'sourceSize':{'w':4,'h':4},"
              "'spriteSourceSize':{'x':1,'y':0,'w':3,'h':2}}]}");
    const struct cel *cel = tile_of("'image':'t.aseprite.json'")->cels;
    ck_assert_mem_eq(&cel->source, (&(struct rect){3, 2, 3, 2}), sizeof cel->source);
    ck_assert(cel->x == 1 && cel->y == 0);
}
END_TEST

static const struct {
    const char *sheet, *sprite, *words;
} faults[] = {
    {TAGGED(LIST, "'to':1"), "'image':'t.aseprite.json','tag':'swam'", "Did you mean \"swim\"?"},
    {TAGGED(GAPS, "'from':4,'to':4"), SWIM, "none of the frames"},
    {TAGGED(LIST, "'to':null"), SWIM, "\"to\" is null"},
    {TAGGED(LIST, "'to':4"), SWIM, "0 to 3"},
    {TAGGED(LIST, "'direction':'up'"), SWIM, "\"direction\" is \"up\". Make it one of \"forward\""},
    {TAGGED(LIST, "'to':1"), SWIM ",'fps':3", "Leave out \"fps\""},
    {TAGGED("[" FRAME(8) "]", "'to':0"), SWIM, "8x8"},
    {TAGGED("[{'frame':{'w':1,'h':1},'rotated':true}]", "'to':0"), SWIM, "rotated"},
    {"// swims\n{}", SWIM, "no comments"},
    {"{}", SWIM, "without \"frames\""},
    {"{}", "'image':'t.png','tag':'swim'", "Leave out \"tag\""},
    {"{}", "'image':'tarn:duck','tag':'swim'", "Leave out \"tag\""},
};

START_TEST(faults_are_explained) {
    add_sheet(faults[_i].sheet);
    struct error error = test_render_error(SCENE, faults[_i].sprite);
    assert_contains(error.detail, faults[_i].words);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("aseprite");
    tcase_add_test(tests, a_packed_cel_is_cut_to_the_canvas);
    tcase_add_test(tests, grey_has_alpha);
    tcase_add_loop_test(tests, one_index_is_clear_except_in_the_background, 0, 4);
    tcase_add_test(tests, groups_pass_down_visibility_and_opacity);
    tcase_add_loop_test(tests, a_cel_can_leave_the_order_of_its_layer, 0, 2);
    tcase_add_loop_test(tests, tilemaps_are_drawn_with_their_flips, 0, 5);
    tcase_add_test(tests, blend_modes_mix_colours);
    tcase_add_test(tests, a_file_that_is_cut_off_is_refused);
    tcase_add_test(tests, a_sprite_plays_a_tag_of_the_file);
    tcase_add_loop_test(tests, a_sheet_plays_in_order, 0, COUNT(plays));
    tcase_add_test(tests, a_trimmed_frame_keeps_its_place);
    tcase_add_test(tests, a_bare_name_finds_the_one_image_of_that_size);
    tcase_add_loop_test(tests, on_the_disk_an_image_is_sought_close_by, 0, 4);
    tcase_add_test(tests, inner_padding_is_no_part_of_a_frame);
    tcase_add_loop_test(tests, faults_are_explained, 0, COUNT(faults));
    Suite *suite = suite_create("aseprite");
    suite_add_tcase(suite, tests);
    return suite;
}
