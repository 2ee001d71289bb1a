/* A small project of maps and art in the working folder, for the suites that render folders. */
#pragma once

#include "tests/server/harness.h"

#define SKETCH(rows) "{\"tilemap\":{\"rows\":[\"" rows "\"]},\"output\":{\"frames\":2}}"
#define OVER(image) "{\"tilemap\":\"" image "\",\"water\":false,\"output\":{\"format\":\"png\"}}"
#define MAP                                                                                        \
    "<map width='1' height='1' tilewidth='8' tileheight='8'>"                                      \
    "<tileset firstgid='1' source='../art/set.tsx'/><layer><data "                                 \
    "encoding='csv'>1</data></layer></map>"
#define TILESET "<tileset tilewidth='8' tileheight='8'><image source='tiles.png'/></tileset>"
#define RENDER(...) TARN("render", "maps", "-o", "out", ##__VA_ARGS__)

static const char *repository;

static inline struct bytes picture(const char *rows) {
    return rendered(new_file("scene.json", FORMAT(SKETCH("%s"), rows)),
                    WORDS("--set", "output.format=png"));
}

static inline void enter_project(void) {
    repository = FORMAT("%s", getcwd((char[4096]){0}, 4096));
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", "maps/a.json", SKETCH(".~"));
    test_write_text(".", "maps/b.tmx", MAP);
    test_write_text(".", "art/set.tsx", TILESET);
    test_write(".", "art/tiles.png", picture(".."));
}

static inline const char *expect(int status, struct test_outcome outcome) {
    ck_assert_msg(outcome.status == status, "status %d: %s", outcome.status, outcome.err);
    return outcome.err;
}

static inline const char *listing(const char *folder) {
    const char *script =
        "cd \"$0\" && find . -type f ! -name .tarn-files | LC_ALL=C sort | cut -c3- | tr '\\n' ' '";
    return TEST_RUN("sh", "-c", script, folder).out;
}

static inline const char *query(const char *filter) {
    return TEST_RUN("jq", "-j", filter, "out/manifest.json").out;
}

static inline int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
