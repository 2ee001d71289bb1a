#include "render/base/cgroup.h"
#include "tests/support/suite.h"

#include <math.h>

static const struct {
    const char *membership;
    const char *files[4][2];
    struct cgroup_limits expected;
} groups[] = {
    {"0::/\n", {{"cpu.max", "150000 100000\n"}, {"memory.max", "4096\n"}}, {1.5, 4096}},
    {"0::/a\n", {{"a/cpu.max", "max 100000\n"}, {"a/memory.max", "max\n"}}, {INFINITY, INFINITY}},
    {"0::/a/b\n",
     {{"a/cpu.max", "2000 1000\n"},
      {"a/b/cpu.max", "3000 1000\n"},
      {"a/memory.max", "900\n"},
      {"a/b/memory.max", "500\n"}},
     {2, 500}},
    {"4:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n0::/\n",
     {{"cpu/cpu.cfs_quota_us", "50000\n"},
      {"cpu/cpu.cfs_period_us", "100000\n"},
      {"memory/memory.limit_in_bytes", "8192\n"}},
     {0.5, 8192}},
    {"1:cpu:/\nnonsense\n",
     {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}},
     {INFINITY, INFINITY}},
};

START_TEST(the_tightest_limit_is_found_in_either_version) {
    const char *root = test_folder();
    for (size_t i = 0; i < COUNT(groups[_i].files) && groups[_i].files[i][0]; i++)
        test_write_text(root, groups[_i].files[i][0], groups[_i].files[i][1]);
    struct cgroup_limits limits =
        cgroup_read(test_write_text(root, "membership", groups[_i].membership), root);
    ck_assert(limits.cores == groups[_i].expected.cores);
    ck_assert(limits.bytes == groups[_i].expected.bytes);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("cgroup");
    TCase *tests = tcase_create("cgroup");
    tcase_add_loop_test(tests, the_tightest_limit_is_found_in_either_version, 0, COUNT(groups));
    suite_add_tcase(suite, tests);
    return suite;
}
