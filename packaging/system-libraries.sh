#!/bin/sh
# On Debian and Ubuntu, install whichever of Qt's system libraries, and of the packages named, are missing.
set -eu
command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || exit 0

wanted="libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libfreetype6 libx11-6 libxkbcommon0 libx11-xcb1
libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1 libwayland-client0
libwayland-cursor0 $*"

# Newer releases add "t64" to some names.
installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' | sed -n 's/t64$//; s/^installed //p')
missing=""
for package in $wanted; do
    echo "$installed" | grep -qxF "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "linviz needs these system packages, and will now install them with apt-get:$missing"
sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
# shellcheck disable=SC2086
$sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing ||
    echo "That did not work. If linviz does not start, ask an administrator to install them." >&2
