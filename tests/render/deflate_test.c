#include "api/output/deflate.h"
#include "render/base/random.h"
#include "tests/support/frames.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* `sparseness` of 8 bytes are zero. */
static struct bytes sample(uint32_t seed, size_t size, uint32_t sparseness) {
    uint8_t *data = scope_alloc(test_scope(), size + 1, 1);
    for (size_t i = 0; i < size; i++)
        if (random_mix(seed, i / 16) % 8 >= sparseness)
            data[i] = (uint8_t)random_mix(seed + 1, i);
    return (struct bytes){data, size};
}

START_TEST(parts_join_into_one_stream) {
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    for (uint32_t seed = 0; seed < 60; seed++) {
        size_t size = 2 + random_mix(seed, 0) % (seed % 2 ? 60 : 400000);
        size_t cut = 1 + random_mix(seed, 1) % (size - 1);
        struct bytes input = sample(seed, size, seed % 9);
        uint8_t *packed = scope_alloc(test_scope(), 2, deflate_bound(size));
        uint8_t *unpacked = scope_alloc(test_scope(), 1, size);
        size_t used = deflate_fast((struct bytes){input.data, cut}, false, packed);
        used += deflate_fast((struct bytes){input.data + cut, size - cut}, true, packed + used);
        ck_assert_int_eq(
            libdeflate_deflate_decompress(decompressor, packed, used, unpacked, size, NULL),
            LIBDEFLATE_SUCCESS);
        ck_assert(test_same_bytes((struct bytes){unpacked, size}, input));
    }
    libdeflate_free_decompressor(decompressor);
}
END_TEST

/* Each allocation that is kept moves the compressor's state on by 64 KiB. */
START_TEST(the_bytes_do_not_depend_on_addresses) {
    uint8_t input[600] = {1, 2, 3, 4, 5, 6, 7, 8}, first[2000], again[2000];
    memcpy(input + 100, input + 2, 6);
    size_t size = deflate_fast((struct bytes){input, sizeof input}, true, first);
    for (int i = 0; i < 10000; i++) {
        scope_reserve(test_scope(), 1, 65536);
        if (deflate_fast((struct bytes){input, sizeof input}, true, again) != size ||
            memcmp(first, again, size) != 0)
            ck_abort_msg("run %d gave other bytes", i);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("deflate");
    tcase_add_test(tests, parts_join_into_one_stream);
    tcase_add_test(tests, the_bytes_do_not_depend_on_addresses);
    Suite *suite = suite_create("deflate");
    suite_add_tcase(suite, tests);
    return suite;
}
