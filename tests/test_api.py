import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import linviz
from linviz.core.losses import LOSSES
from linviz.core.optimizers import OPTIMIZERS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FRAME = pd.DataFrame({"size": [1, 2, None, 4], "price": [3.0, 5, 0, 9]}).astype({"size": "Int64"})


@pytest.mark.parametrize(
    ("data", "options", "names"),
    [
        (([1, 2, None, 4], [3, 5, 0, 9]), {}, ("x", "y")),
        ((np.array([[1], [2], [np.nan], [4]]), np.array([[3], [5], [0], [9]])), {}, ("x", "y")),
        ((FRAME[["size"]], FRAME["price"]), {}, ("size", "price")),
        ((FRAME["size"], list(FRAME["price"])), {}, ("size", "y")),
        (([1, "2", "n/a", 4], ["3", "5", "0", "9"]), {}, ("x", "y")),
        (([False, True, None, True], [1, 3, 0, 3.0]), {"x": "x"}, ("x", "y")),
        ((FRAME,), {"x": "size", "y": "price"}, ("size", "price")),
        ((FRAME.to_dict("list"),), {}, ("size", "price")),
    ],
)
def test_data_of_every_kind(data, options, names):
    result = linviz.run(scene := linviz.make_scene(*data, **options))
    assert (*scene.features, scene.target) == names
    assert result.optimum.theta == approx([2, 1])
    assert result.report()["dropped"] == 1


def test_a_scene_does_not_change_with_the_array_it_came_from():
    x = np.array([1.0, 2, 3])
    scene = linviz.make_scene(x, [2, 4, 6.5])
    x[0] = 99
    assert scene.table["x"].values[0] == 1


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (([1, 2], [1, 2, 3]), {}),
        (([[1, 2], [3]], [1, 2]), {}),
        (([1, np.inf], [1, 2]), {}),
        (([], []), {}),
        ((np.ones((2, 2, 2)), [1, 2]), {}),
        (([1, 2],), {}),
        (([1, 2], [1, 2.5]), {"lamda": 1}),
        (([1, 2], [1, 2.5]), {"start": [1, 2, 3]}),
        (([1, 2], [1, 2.5]), {"optimizers": []}),
        ((np.ones((3, 200)), [1, 2, 3]), {}),
        ((), {}),
    ],
)
def test_unusable_input_raises_input_error(data, options):
    with pytest.raises(linviz.InputError):
        linviz.run(linviz.make_scene(*data, **options))


def test_the_surface_is_row_major_and_holds_the_others_where_asked():
    scene = linviz.make_scene([[1, 2]], [0.0], pin="w2=5")
    grid = linviz.surface(scene, x=("b", 0, 2), y=("w1", 10, 30), size=3, at={"w2": 1.0})
    assert grid.values == approx((grid.x + grid.y[:, None] + 2) ** 2)


def test_a_result_shows_as_its_picture(qapp):
    assert linviz.run(linviz.make_scene("six-points"))._repr_png_().startswith(b"\x89PNG")


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


@pytest.mark.parametrize("example", blocks("python"), ids=lambda block: f"{len(block)} characters")
def test_the_manuals_python(example, qapp, tmp_path, monkeypatch, own_members):
    monkeypatch.chdir(tmp_path)
    # tests/gui shows such a class in the real window.
    shown = []
    monkeypatch.setattr(linviz, "show", shown.append)
    exec(example, {"__name__": "__main__"})
    assert all(np.ptp(linviz.run(scene).runs[0].losses) > 1 for scene in shown)


@pytest.mark.parametrize(
    "line", [line for block in blocks("sh") for line in block.splitlines() if re.match(" *linviz (run|export)", line)]
)
def test_the_manuals_commands(line, command, qapp):
    small = ["--frames", 3] if line.endswith("race.gif") else []
    assert command(*shlex.split(line)[1:], *small)[0] == 0


def test_the_manuals_links_and_names():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    for page in PAGES:
        assert all((page.parent / link).exists() for link in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))), page
    assert all(f"`{kind.name}" in text for family in (LOSSES, OPTIMIZERS) for kind in family)
