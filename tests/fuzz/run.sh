#!/bin/sh
# usage: run.sh FOLDER SECONDS [TARGET...]
# Runs FOLDER/fuzzer on each target, one to a core. With 0 seconds it makes a short pass that
# starts from the seeds alone, with a fixed random seed.
set -eu
folder=$1 seconds=$2
shift 2
[ $# -gt 0 ] || for seeds in tests/fuzz/seeds/*; do set -- "$@" "${seeds##*/}"; done

# The words of the formats are those that their readers spell out.
grep -rhoE '"[A-Za-z_:-]{2,32}"' api/maps api/aseprite api/scene api/files shaders/effects |
    sort -u | cat - tests/fuzz/words.dict >"$folder/words.dict"

fuzz() {
    corpus=$folder/corpus/$1 bound=-max_total_time=$seconds seed=0
    if [ "$seconds" = 0 ]; then
        corpus=$folder/quick/$1 bound=-runs=2000 seed=1
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus" "$folder/findings"
    [ "$1" != scene ] || cp examples/*.json "$corpus"
    status=0
    TARN_FUZZ=$1 "$folder/fuzzer" "$bound" -seed=$seed -dict="$folder/words.dict" -max_len=8192 \
        -timeout=30 -malloc_limit_mb=64 -rss_limit_mb=2048 -print_final_stats=1 \
        -artifact_prefix="$folder/findings/$1-" "$corpus" "tests/fuzz/seeds/$1" \
        >"$folder/$1.log" 2>&1 || status=$?
    if [ $status = 0 ]; then
        echo "$1: $(grep '^Done' "$folder/$1.log")"
    else
        echo "$1 FAILED: $(grep -v '^#[0-9]' "$folder/$1.log" | tail -n 60)"
    fi
    return $status
}

failed=0
while [ $# -gt 0 ]; do
    started=''
    for _ in $(seq "$(nproc)"); do
        [ $# -gt 0 ] || break
        fuzz "$1" &
        started="$started $!"
        shift
    done
    for process in $started; do
        wait "$process" || failed=1
    done
done
exit $failed
