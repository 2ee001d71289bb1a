#!/bin/sh
# Runs the Check programs named, on all cores, and totals the counts that they print.
# The file TEST_TIMES keeps how long each took, so that the slowest start first and no core idles.
set -eu
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

times=${TEST_TIMES:-$logs/.times}
touch "$times"

# Each line is seconds, then a path from `tests/` on. A suite that has no line yet counts as slow.
slowest_first() {
    printf '%s\n' "$@" | awk -v file="$times" '
        BEGIN { while ((getline <file) > 0) seconds[$2] = $1 }
        { name = $0; sub(".*/tests/", "", name); print (name in seconds ? seconds[name] : 999), $0 }' |
        sort -snr | cut -d ' ' -f 2-
}

# A program that ends badly without counting a failure, as after a crash, is one failure.
# shellcheck disable=SC2016
slowest_first "$@" | xargs -P "$(nproc)" -I {} sh -c '
    log=$(mktemp -p "$1") start=$(date +%s)
    "$2" >"$log" 2>&1 || grep -aq "^[0-9]\{1,2\}%: Checks: " "$log" ||
        printf "%s ended badly\n0%%: Checks: 1, Failures: 0, Errors: 1\n" "$2" >>"$log"
    [ -n "${TARN_TEST:-}" ] || echo "$(($(date +%s) - start)) ${2##*/tests/}" >>"$3"
    flock "$1" cat "$log"' sh "$logs" {} "$times"
awk '{ line[$2] = $0 } END { for (name in line) print line[name] }' "$times" >"$logs/.latest"
sort -nr "$logs/.latest" >"$times"

cat "$logs"/* | awk '
    /^[0-9]+%: Checks: / { checks += $3; failed += $5 + $7 }
    END { printf "%d passed, %d failed\n", checks - failed, failed; exit failed || !checks }'
