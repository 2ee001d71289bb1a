#!/bin/sh
# Shows what a change does to the water of a repository's maps.
#
# Usage: water-previews.sh BASE MAPS OUT [OPTION]...
#   BASE    the branch or commit that the change will be merged into
#   MAPS    the folder of maps, relative to the current folder
#   OUT     gets after/ (a gallery), before/, changes/ and summary.md
#   OPTION  goes to tarn render; give a path in one from the root
#
# It fails if a map of the working tree cannot be rendered. A difference is not a failure.
set -eu

if [ $# -lt 3 ]; then
    echo "Usage: $0 BASE MAPS OUT [OPTION]..." >&2
    exit 2
fi
tarn=${TARN:-tarn}
base=$(git merge-base "$1" HEAD)
maps=$2
mkdir -p "$3"
out=$(cd "$3" && pwd)
shift 3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

# The whole tree, since a map's art may lie anywhere. A spare index leaves the repository alone.
here=$(git rev-parse --show-prefix)
GIT_INDEX_FILE=$scratch/index git read-tree "$base"
GIT_INDEX_FILE=$scratch/index git -C "$(git rev-parse --show-toplevel)" \
    checkout-index --all --prefix="$scratch/base/"

rm -rf "$out/before" "$out/after" "$out/changes"
mkdir "$out/before"
if [ -d "$scratch/base/$here$maps" ]; then
    # A broken map there may be what the change mends.
    (cd "$scratch/base/$here" && "$tarn" render "$maps" -o "$out/before" "$@") || [ $? -eq 2 ]
fi

# Starting from a copy, only the maps that the change touches are rendered a second time.
cp -R "$out/before" "$out/after"
status=0
"$tarn" render "$maps" -o "$out/after" "$@" || status=$?

# What is left of the copy shows maps that are now gone or broken.
jq -r '.entries[] | select(.status == "ok") | .outputs[].path' "$out/after/manifest.json" \
    >"$scratch/kept"
printf '%s\n' index.html manifest.json >>"$scratch/kept"
(cd "$out/after" && find . -type f | cut -c3- | grep -vxFf "$scratch/kept" | tr '\n' '\0' |
    xargs -0 rm -f --)

verdict='No water has changed.'
"$tarn" diff "$out/before" "$out/after" -o "$out/changes" >"$scratch/report" || {
    [ $? -eq 1 ] || exit 3
    verdict='The water has changed.'
}
jq -r '.entries[] | select(.error) | "\(.name) failed: \(.error.message)"' \
    "$out/after/manifest.json" >>"$scratch/report"
{
    printf '### Water previews\n\n%s\n\n' "$verdict"
    # Indented, so that file names stay text.
    sed 's/^/    /' "$scratch/report"
} >"$out/summary.md"
exit "$status"
