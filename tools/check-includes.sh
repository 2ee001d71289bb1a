#!/bin/sh
# Usage: check-includes.sh [ROOT]
# Fails unless includes point one way, server -> api -> render, and libraries stay in their layers.
set -eu
cd "${1:-.}"
status=0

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
forbid 'Only server/ may include server/.' 'server/' api render
forbid 'server/cli/ must not include server/batch/.' 'server/batch/' server/cli
forbid 'render/ must not include api/.' 'api/' render
forbid 'Only server/ may speak HTTP.' 'microhttpd' api render
forbid 'Only render/ may use EGL and GL.' 'EGL/|GL/|GLES[0-9]*/|KHR/' server api
forbid 'render/ must not use JSON.' 'jansson' render
exit $status
