#!/usr/bin/env bash
# Runs a command while one Wine server stays up, so that each Windows program that it starts is quick to start.
#
# usage: scripts/wine.sh COMMAND [ARG...]
set -euo pipefail
source "$(dirname "$0")/places.sh"

# Wine names files in the locale's encoding. Its debugger and installers would wait for an answer in a window.
export WINEPREFIX=$wine_prefix WINEDEBUG=${WINEDEBUG:--all} LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe="
unset DISPLAY

# Checkouts share the prefix, and take turns, since each ends the server.
mkdir -p "$WINEPREFIX"
exec 3>"$WINEPREFIX.lock"
flock --timeout 600 3
trap 'wineserver --kill 3>&- || true' EXIT
# Wine's services keep the output of whatever starts them, and CTest would wait for that to close.
{
    wineserver --kill || true
    wineserver --persistent
    timeout 300 wine wineboot
} </dev/null >"$WINEPREFIX.log" 2>&1 3>&- || {
    cat "$WINEPREFIX.log" >&2
    echo "wine.sh: Wine did not start; remove $WINEPREFIX and try again" >&2
    exit 1
}
"$@" 3>&-
