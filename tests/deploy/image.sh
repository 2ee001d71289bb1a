#!/bin/sh
# Usage: image.sh CFLAGS [BASE]
# Builds docker/Dockerfile with buildah, and renders and exports through the running container. It
# needs root and no container engine. BASE is an image as `buildah pull` names it; the default is a
# new one.
set -eu
cd "$(dirname "$0")/../.."

fail() {
    echo "image-test: $*" >&2
    exit 1
}

# A store of its own leaves the machine's images alone, and goes with the folder.
store() {
    buildah --root "$work/store" --runroot "$work/run" --storage-driver vfs "$@"
}

stop_service() {
    service_job=$service
    service=
    kill "$(cat "$root/tmp/id")" && wait "$service_job"
}

clean_up() {
    status=$?
    [ -z "$service" ] || stop_service || true
    [ "$status" = 0 ] || [ ! -f "$work/log" ] || cat "$work/log" >&2
    rm -rf --one-file-system "$work"
}

# This machine's release, from the mirror that its apt uses. Prints the image's id.
bootstrap() {
    # shellcheck disable=SC1091
    suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
    # shellcheck disable=SC2016
    sources=$(apt-get indextargets --format '$(LABEL) $(REPO_URI) $(COMPONENT)' \
        'Identifier: Packages' "Release: $suite" | grep -E '^(Debian|Ubuntu) ') ||
        fail "apt knows no mirror for $suite. Run apt-get update, or name an image as BASE."
    mirror=$(echo "$sources" | awk 'NR == 1 { print $2 }')
    components=$(echo "$sources" | cut -d' ' -f3 | sort -u | paste -sd,)
    debootstrap --variant=minbase --components="$components" "$suite" "$work/base" "$mirror" \
        >"$work/log" 2>&1
    rm -f "$work"/base/var/cache/apt/archives/*.deb
    empty=$(store from scratch)
    store add --quiet "$empty" "$work/base" /
    store commit --quiet --rm "$empty"
}

setting() {
    store inspect --type image tarn | jq -er ".Docker.config | $1"
}

inside() {
    store run --env "TARN_LISTEN=$address" "$container" -- "$@"
}

post() {
    route=$1
    shift
    curl -q -sS --noproxy '*' --max-time 60 --data-binary @examples/pixel.json \
        -H 'Content-Type: application/json' -w '%{http_code}' "http://$address/v1/$route" "$@"
}

# The route $2 and the command after it must give the same bytes, which are left in the file $1.
compare() {
    served=$work/$1 route=$2
    shift 2
    [ "$(post "$route" -o "$served" -H "Authorization: Bearer $token")" = 200 ] ||
        fail "/v1/$route failed: $(cat "$served")"
    inside tarn "$@" /scene.json -o - >"$work/direct"
    cmp "$served" "$work/direct"
}

[ "$(id -u)" = 0 ] || fail "This needs root: sudo make image-test"
export BUILDAH_ISOLATION=chroot
work=$(mktemp -d)
service=
trap clean_up EXIT
trap 'exit 130' HUP INT TERM

if [ $# -gt 1 ]; then
    base=$(store pull --quiet "$2")
else
    echo "Making a base image with debootstrap."
    base=$(bootstrap)
fi
# The OCI format has no place for a health check.
store bud --pull-never --format docker --build-arg "BASE=$base" --build-arg "CFLAGS=$1" \
    -f docker/Dockerfile -t tarn .

container=$(store from --pull-never tarn)
root=$(store mount "$container")
serve=$(setting '.Entrypoint + .Cmd | join(" ")')
health=$(setting '.Healthcheck.Test[1:] | join(" ")')
address=127.0.0.1:0
[ "$(inside id -u)" = 10001 ] || fail "The container does not run as its own user."
! grep -E '^Package: (xserver|xvfb|xwayland|gcc$)' "$root/var/lib/dpkg/status" ||
    fail "The image holds an X server or a compiler."

# The container shares this machine's network, so it listens on loopback alone.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
: >"$work/log"
# buildah turns SIGTERM into SIGKILL, so signals go to the process itself, by the id that it leaves.
# shellcheck disable=SC2016,SC2086
store run --env "TARN_LISTEN=$address" --env "TARN_TOKEN=$token" "$container" -- \
    sh -c 'echo $$ >/tmp/id && exec "$@"' sh $serve 2>"$work/log" &
service=$!
tries=0
until grep -q ' is ready on ' "$work/log"; do
    [ $((tries += 1)) -le 120 ] || fail "No worker was ready in a minute."
    sleep 0.5
done
address=$(grep -om1 '127\.0\.0\.1:[0-9]*' "$work/log")

# shellcheck disable=SC2086
inside $health || fail "The health check fails."
[ "$(post render -o /dev/null)" = 401 ] || fail "A request without the token was not refused."
store copy --quiet --chmod 644 "$container" examples/pixel.json /scene.json
compare served.png render render
pngcheck -q "$work/served.png"
compare served.webm 'render?output.format=webm' render --set output.format=webm
ffmpeg -nostdin -v error -xerror -c:v vp9 -i "$work/served.webm" -f null -
compare served.zip 'export?to=godot&output.name=lake' export --to godot --set output.name=lake
unzip -tq "$work/served.zip" project.godot water/levels/lake/level.json

[ -n "$(find "$root/tmp" -path '*/mesa_shader_cache*' -type f)" ] || fail "No shader cache is in /tmp."
! find "$root" -path "$root/tmp" -prune -o -user 10001 -print | grep . ||
    fail "It wrote outside /tmp, which a read-only root forbids."

stop_service || fail "SIGTERM did not end the service with status 0."
# shellcheck disable=SC2086
! inside $health 2>/dev/null || fail "The health check passes with no service."
echo "The image, of $(du -sm "$root" | cut -f1) MiB, served $(wc -c <"$work/served.png") bytes of APNG."
