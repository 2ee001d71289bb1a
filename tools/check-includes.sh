#!/bin/sh
# Usage: check-includes.sh [ROOT]
# Fails unless includes follow the order of the folders, and libraries stay in their layers.
set -eu
cd "${1:-.}"
status=0

# From the bottom up. A file may include its own folder and those on earlier lines.
order='
render/base
render/scene
render/paint render/shader
render/water render/gl
render/find render/flow
render/prepare
render/frames
api/files api/sketch
api/maps/world
api/aseprite api/maps/ldtk api/maps/tiled api/output
api/maps
api/scene
api/describe api/diff api/export
api
server
server/remote server/pool
server/http
server/cli
server/batch
server/commands
server/main.c
'

# shellcheck disable=SC2016
find render api server -name '*.[ch]' -exec env ORDER="$order" awk '
    function place(path) {
        if (!(path in level))
            sub("/[^/]*$", "", path)
        return path
    }
    BEGIN {
        for (line = split(ENVIRON["ORDER"], lines, "\n"); line; line--)
            for (i = split(lines[line], names, " "); i; i--)
                level[names[i]] = line
        for (i = 1; i < ARGC; i++)
            if (!(place(ARGV[i]) in level)) {
                print ARGV[i] ": add its folder to the order in tools/check-includes.sh."
                failed = 1
            }
        if (failed)
            exit
    }
    /^[ \t]*#[ \t]*include[ \t]*[<"](render|api|server)\// {
        split($0, parts, /[<">]/)
        from = place(FILENAME)
        to = place(parts[2])
        if (to != from && !(to in level && level[to] < level[from])) {
            print FILENAME ":" FNR ": " from " must not include " to ", which is not below it."
            failed = 1
        }
    }
    END { exit failed }' {} + || status=1

# forbid WHY HEADERS FOLDER..., where HEADERS matches the start of an included path.
forbid() {
    why=$1 headers=$2
    shift 2
    if grep -rnE --include='*.[ch]' "^\s*#\s*include\s*[<\"]($headers)" "$@"; then
        echo "^ $why"
        status=1
    elif [ $? -gt 1 ]; then
        exit 2
    fi
}

forbid 'Write includes from the root of the repository.' '([^">]*/)?\.\.?/' server api render
forbid 'The program must not include its tests or tools.' 'tests/|tools/' server api render
forbid 'Only server/ may speak HTTP.' 'microhttpd' api render
forbid 'Only render/ may use EGL and GL.' 'EGL/|GL/|GLES[0-9]*/|KHR/' server api
forbid 'render/ must not use JSON.' 'jansson' render
exit $status
