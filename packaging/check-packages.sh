#!/bin/sh
# Install linviz from its wheel (also "sdist" and "git", if named) and do the main job outside the checkout.
set -eu
python=$(cd "$(dirname "${PYTHON:-$(command -v python3)}")" && pwd)/$(basename "${PYTHON:-python3}")
checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$python" packaging/build_wheel.py "$scratch/dist" >"$scratch/build.log" 2>&1 || { cat "$scratch/build.log"; exit 1; }
cd "$scratch"
"$python" -m venv env
for route in wheel "$@"; do
    case $route in
    wheel) package=$(ls dist/*.whl) ;;
    sdist) package=$(ls dist/*.tar.gz) ;;
    git) package="git+file://$checkout" ;;
    *) echo "There is no route called $route." >&2; exit 2 ;;
    esac
    env/bin/pip uninstall --quiet --yes linviz 2>/dev/null
    env/bin/pip install --quiet "$package"
    printf 'x;y\n1;0,5\n2;2,5\n' >table.csv
    env/bin/linviz run table.csv --json | env/bin/python -c 'import json, sys; assert abs(json.load(sys.stdin)["optimum"]["raw"]["w1"] - 2) < 1e-9'
    env/bin/linviz export ridge-and-lasso --out "$route" --frames 3 --size 640x360
    test -s "$route/frame_00002.png"
    # The wheel must need neither the cache nor Node.js for a page.
    [ "$route" = wheel ] && search=/nowhere || search=$PATH
    PATH=$search XDG_CACHE_HOME="$scratch/cache" env/bin/linviz export exercises --out "$route.html"
    test -n "$(find env -path '*linviz/resources/fonts/DejaVuSans.ttf')"
    echo "$route: $(env/bin/linviz --version) works"
done
