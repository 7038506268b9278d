"""What is refused in writing a page, and how its runtime is come by."""

import numpy as np
import pytest

import linviz
from linviz.web import runtime


def test_a_class_of_ones_own_is_refused(tmp_path, own_members):
    class Halver(linviz.Optimizer):
        name = "halver"

        def step(self, objective, theta, state, rng):
            return linviz.Step(theta / 2)

    for scene in (
        linviz.make_scene("iris", optimizers="halver"),
        linviz.make_scene("iris", vary="optimizer=gd,halver"),
    ):
        with pytest.raises(linviz.InputError, match="cannot run your own class Halver"):
            linviz.export(scene, tmp_path / "a.html")
    assert not list(tmp_path.iterdir())


def test_data_that_would_pass_the_limit_is_refused(tmp_path):
    with pytest.raises(linviz.InputError, match="limit of 20 MB"):
        linviz.export(linviz.make_scene(*np.random.default_rng(0).normal(size=(2, 200_000))), tmp_path / "a.html")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "user_cache_path", lambda *arguments, **options: tmp_path / "cache")
    (tools := tmp_path / "tools").mkdir()
    monkeypatch.setenv("PATH", str(tools))
    return tools


def test_without_node_one_sentence_says_so(command, empty_cache, tmp_path):
    status, _, message = command("export", "iris", "--out", "a.html")
    assert (status, message.count("\n")) == (2, 1) and "takes Node.js" in message
    assert not (tmp_path / "a.html").exists() and not list((tmp_path / "cache").iterdir())


def test_a_download_that_is_not_the_pinned_file_is_not_used(empty_cache, tmp_path, monkeypatch):
    def download(program, arguments, folder):
        (folder / "pyodide.tgz").write_bytes(b"something else")
        yield

    monkeypatch.setattr(runtime, "_run", download)
    with pytest.raises(linviz.InputError, match="not the file that linviz expects"):
        linviz.export("iris", tmp_path / "a.html")
    assert not list((tmp_path / "cache").iterdir())
