#!/bin/sh
# Usage: packages.sh list|missing|install GROUP...
# Acts on the groups of packages.txt. Only `install` changes the machine.
set -eu

list() {
    for group; do
        awk -v group="$group" '$1 == group { print $2; found = 1 } END { exit !found }' \
            "$(dirname "$0")/packages.txt" || {
            echo "There is no group \"$group\" in packages.txt." >&2
            exit 2
        }
    done
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# Without dpkg there is no telling, so all count as missing.
missing() {
    for package in $wanted; do
        # shellcheck disable=SC2016
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            echo "$package"
    done | sort -u | paste -sd ' '
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 -qq "$@"
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install() {
    [ $# -gt 0 ] || return 0
    if ! has_apt; then
        echo "This system has no apt. Make sure that it has its own versions of: $*"
        return 0
    fi
    echo "Installing the missing packages: $*"
    if [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get update && apt-get install $*" >&2
        exit 1
    fi
    # Package lists may be absent or stale. One broken source need not stop the others.
    apt_get update || echo "Could not update every package list; trying with what there is." >&2
    apt_get install -y --no-install-recommends "$@"
}

action=${1-}
[ $# -eq 0 ] || shift
wanted=$(list "$@")
# shellcheck disable=SC2046
case $action in
list) echo "$wanted" ;;
missing) missing ;;
install) install $(missing) ;;
*)
    echo "Usage: $0 list|missing|install GROUP..." >&2
    exit 2
    ;;
esac
