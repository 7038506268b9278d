#!/bin/sh
# Add this folder's linviz to the current user's menu, and let it open *.linviz files. The folder stays where it is.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications" "$share/mime/packages" "$share/icons/hicolor/256x256/apps"
{ grep -v '^Exec=' "$here/linviz.desktop"; printf 'Exec="%s/linviz" %%f\n' "$here"; } >"$share/applications/linviz.desktop"
cp "$here/linviz.xml" "$share/mime/packages/"
cp "$here/_internal/linviz/resources/icon.png" "$share/icons/hicolor/256x256/apps/linviz.png"
! command -v update-mime-database >/dev/null || update-mime-database "$share/mime"
! command -v update-desktop-database >/dev/null || update-desktop-database "$share/applications"
echo "linviz is in your applications menu."
