#!/bin/sh
# Usage: deb.sh TREE VERSION PACKAGE
# Makes a Debian package of TREE, which `make install PREFIX=/usr` has filled. It changes TREE.
set -eu
umask 022
tree=$(realpath "$1")
here=$(dirname "$0")

strip --remove-section=.comment "$tree/usr/bin/tarn"
gzip -9n "$tree/usr/share/man/man1/tarn.1"
install -Dm644 "$here/tarn.service" "$tree/lib/systemd/system/tarn.service"

# dpkg-shlibdeps finds what is linked, and insists on a source package's layout to do so.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/debian" "$tree/DEBIAN"
touch "$scratch/debian/control"
linked=$(cd "$scratch" && dpkg-shlibdeps -O --warnings=0 "$tree/usr/bin/tarn")
loaded=$("$here/../tools/packages.sh" list run | sed 's/^/, /' | tr -d '\n')

size=$(du -sk --apparent-size "$tree" | cut -f1)
(cd "$tree" && find lib usr -type f -exec md5sum {} + | sort -k2) >"$scratch/md5sums"
install -Dm644 "$scratch/md5sums" "$tree/DEBIAN/md5sums"
install -m755 "$here/postinst.sh" "$tree/DEBIAN/postinst"
install -m755 "$here/prerm.sh" "$tree/DEBIAN/prerm"
cat >"$tree/DEBIAN/control" <<END
Package: tarn
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>
Installed-Size: $size
Depends: ${linked#shlibs:Depends=}$loaded
Section: graphics
Priority: optional
Description: renderer of animated 2D water that needs no display
 tarn turns a level from Tiled or LDtk, an image or a sketch into a looping
 picture with moving water. It is a command and an HTTP service, and draws
 through OpenGL ES on a GPU or on the CPU.
END
chmod 755 "$tree"
dpkg-deb --root-owner-group --build "$tree" "$3"
