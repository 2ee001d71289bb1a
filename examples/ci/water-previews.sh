#!/bin/sh
# Shows what a change does to the water of a repository's maps.
#
# Usage: water-previews.sh BASE MAPS OUT [OPTION]...
#   BASE    the branch or commit that the change will be merged into
#   MAPS    the folder of maps, relative to the current folder
#   OUT     gets after/ (a gallery), before/, changes/ and summary.md; if those hold
#           anything that an earlier run did not write, it stops and changes nothing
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

stop() {
    printf '%s: %s\n' "$0" "$1" >&2
    exit 2
}

# The digest and the path of each file that a run would replace.
list_outputs() (
    cd "$out"
    for name in before after changes summary.md; do
        if [ -e "$name" ] || [ -L "$name" ]; then
            find "$name" -type f -exec sha256sum {} + -o ! -type d -print
        fi
    done
)

# The same for what earlier runs wrote. Where the record is missing, the manifests tell.
record=$out/.water-previews
list_own() {
    if [ -f "$record" ]; then
        cat "$record"
    elif [ "$(head -n 1 "$out/summary.md" 2>/dev/null)" = '### Water previews' ]; then
        list_outputs | grep -E '  (summary\.md|(before|after)/(index\.html|manifest\.json))$' || :
        list_outputs | grep -E '  changes/.*\.diff\.png$|/\.tarn-files$' || :
        for side in before after; do
            jq -r --arg side "$side" '.entries[].outputs[] | "\(.sha256)  \($side)/\(.path)"' \
                "$out/$side/manifest.json" 2>/dev/null || :
        done
    fi
}

check_outputs() {
    list_own >"$scratch/own"
    list_outputs >"$scratch/present"
    if grep -vxFf "$scratch/own" "$scratch/present" >"$scratch/foreign"; then
        stop "These files in $out are not as an earlier run left them, and would be lost. \
Move them, or choose another folder:
$(sed 's/^[0-9a-f]*  //' "$scratch/foreign")"
    fi
}

# Copies commit $2 of repository $1 to the folder $3, with its submodules. A spare index leaves the
# repository alone.
copy_commit() (
    # The search for tarn.json ends at .git, in the copy as in the repository.
    mkdir -p "$3/.git"
    GIT_INDEX_FILE=$scratch/index git -C "$1" read-tree "$2"
    GIT_INDEX_FILE=$scratch/index git -C "$1" checkout-index --all --prefix="$3/"
    git -C "$1" ls-tree -rz "$2" | tr '\0' '\n' | while read -r mode _ commit path; do
        [ "$mode" = 160000 ] || continue
        if [ -e "$1/$path/.git" ] && git -C "$1/$path" cat-file -e "$commit" 2>/dev/null; then
            copy_commit "$1/$path" "$commit" "$3/$path"
        elif [ ! -d "$1/$path" ] || [ -n "$(ls -A "$1/$path")" ]; then
            echo "$commit of $path" >>"$scratch/absent"
        fi
    done
)

# Starts the folder $2 as a copy of the renders in $1, so that tarn skips what has not changed.
seed() {
    cp -Rp "$1/." "$2"
    rm -f "$2/index.html"
}

# Removes what is left of such a copy: the maps that are now gone or broken. With no gallery, tarn
# stopped before it came to the maps, as for a wrong tarn.json; then this fails.
prune() {
    [ -f "$1/index.html" ] || return 1
    jq -r '.entries[] | select(.status == "ok") | .outputs[].path' "$1/manifest.json" \
        >"$scratch/kept" || exit 3
    printf '%s\n' index.html manifest.json .tarn-files >>"$scratch/kept"
    (cd "$1" && find . -type f | cut -c3- | grep -vxFf "$scratch/kept" | tr '\n' '\0' |
        xargs -0 rm -f --) || exit 3
}

check_outputs

# The whole tree, since a map's art may lie anywhere.
here=$(git rev-parse --show-prefix)
copy_commit "$(git rev-parse --show-toplevel)" "$base" "$scratch/base"

new=$scratch/new
mkdir -p "$new/before"
whole=false
if [ -d "$scratch/base/$here$maps" ]; then
    if [ -d "$out/before" ]; then
        seed "$out/before" "$new/before"
    fi
    # A broken map there may be what the change mends.
    if (cd "$scratch/base/$here" && "$tarn" render "$maps" -o "$new/before" "$@"); then
        whole=true
    else
        [ $? -eq 2 ]
    fi
    prune "$new/before" || find "$new/before" -mindepth 1 -delete
fi
if ! $whole && [ -e "$scratch/absent" ]; then
    stop "The maps of the base cannot all be rendered, and these commits of its submodules are \
missing. Fetch them:
$(cat "$scratch/absent")"
fi

# Starting from a copy, only the maps that the change touches are rendered a second time.
seed "$new/before" "$new/after"
status=0
"$tarn" render "$maps" -o "$new/after" "$@" || status=$?

ran=true
prune "$new/after" || ran=false

# A budget or a lossy format spreads a small edit over the whole picture. So where either has
# touched a map that differs, the diff gets its frames as they were drawn.
drawn=$scratch/drawn
mkdir "$drawn"
cp -Rl "$new/before" "$new/after" "$drawn"
# shellcheck disable=SC2317 # The lines that jq writes call it.
draw() (
    [ "$1" = after ] || cd "$scratch/base/$here"
    picture=$drawn/$1/$2 input=$3 level=$4
    shift 4
    "$tarn" render "$input" -o - "$@" ${level:+--set "tilemap.level=$level"} \
        --set output.format=apng --set output.max_bytes=1000000000000 >"$picture"
)
cat "$new"/*/manifest.json | jq -rs '
    def lossy: any(.remarks[]; startswith("Reduced"))
        or any(.outputs[].path; test("\\.(gif|webp|webm)$"));
    def level: if .level then [(.name[.project | length:] | split(".")[1:-1][]), .level]
        | join("/") | tojson else "" end;
    [(.[0].entries[]? | .side = "after"), (.[1].entries[]? | .side = "before")]
    | map(select(.status == "ok")) | group_by(.name)[]
    | select(length == 2 and any(lossy) and (.[0] | [.files, .outputs]) != (.[1] | [.files, .outputs]))[]
    | @sh "(cd \"$drawn\"/\(.side) && rm -f -- \([.outputs[].path]))",
      @sh "draw \(.side) \(.name + ".png") \(.input) \(level) \"$@\""' >"$scratch/draw"
# shellcheck source=/dev/null
. "$scratch/draw"

verdict='No water has changed.'
"$tarn" diff "$drawn/before" "$drawn/after" -o "$new/changes" >"$scratch/report" || {
    [ $? -eq 1 ] || exit 3
    verdict='The water has changed.'
}
$ran || verdict='The maps could not be rendered. The log says why.'
jq -r '.entries[] | select(.error) | "\(.name) failed: \(.error.message)"' \
    "$new/after/manifest.json" >>"$scratch/report"
{
    printf '### Water previews\n\n%s\n\n' "$verdict"
    # Indented, so that file names stay text.
    sed 's/^/    /' "$scratch/report"
} >"$new/summary.md"

# Digests are much of the time of a run that changes nothing, so that one replaces nothing.
is_current() {
    [ -f "$record" ] || return 1
    for name in before after changes summary.md; do
        [ -e "$new/$name" ] || [ -e "$out/$name" ] || continue
        diff -rq "$new/$name" "$out/$name" >/dev/null 2>&1 || return 1
    done
}
if is_current; then
    exit "$status"
fi

check_outputs
rm -rf "$out/before" "$out/after" "$out/changes" "$out/summary.md"
mv "$new"/* "$out" || status=3
list_outputs >"$record"
exit "$status"
