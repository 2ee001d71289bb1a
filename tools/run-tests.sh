#!/bin/sh
# Runs the Check programs named, on all cores, and totals the counts that they print.
set -eu
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# A program that ends badly without counting a failure, as after a crash, is one failure.
# shellcheck disable=SC2016
printf '%s\n' "$@" | xargs -P "$(nproc)" -I {} sh -c '
    log=$(mktemp -p "$1")
    "$2" >"$log" 2>&1 || grep -aq "^[0-9]\{1,2\}%: Checks: " "$log" ||
        printf "%s ended badly\n0%%: Checks: 1, Failures: 0, Errors: 1\n" "$2" >>"$log"
    flock "$1" cat "$log"' sh "$logs" {}

cat "$logs"/* | awk '
    /^[0-9]+%: Checks: / { checks += $3; failed += $5 + $7 }
    END { printf "%d passed, %d failed\n", checks - failed, failed; exit failed || !checks }'
