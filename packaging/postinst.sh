#!/bin/sh
# Restarts a running service after an upgrade. It starts none: many want only the command.
set -e
if [ "$1" = configure ] && [ -z "${DPKG_ROOT-}" ] && [ -d /run/systemd/system ]; then
    systemctl daemon-reload || true
    deb-systemd-invoke try-restart tarn.service || true
fi
