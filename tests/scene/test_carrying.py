"""A start or a guess stays the same model when its parameters change."""

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.core.optimizers.remedy import Remedy
from linviz.scene.edits import remedied, rescaled, revise


def start_losses(scene):
    return [run.losses[0] for run in linviz.run(scene.edit(steps=0)).runs]


@pytest.mark.parametrize("scale", ["standard", "min-max", "l2"])
@pytest.mark.parametrize(
    ("rows", "offset", "options"),
    [(20, 0, {"test_fraction": 0.5, "seed": 3}), (50_000, 0, {}), (20, 1.7e9, {}), (20, 0, {"pin": "w1=2"})],
)
def test_rescaling_there_and_back_keeps_the_start(scale, rows, offset, options):
    x = np.random.default_rng(0).exponential(100, rows)
    y = 2 * x + np.cos(x)
    y[3] = np.nan
    scene = linviz.make_scene(x + offset, y, start=[2, 0.25 - 2 * offset], **options)
    there = rescaled(scene, scale)
    assert there.scale == scale and there.start != scene.start
    for converted in (there, rescaled(there, "none")):
        assert start_losses(converted) == approx(start_losses(scene), rel=1e-5)


def test_a_bias_of_zero_comes_back_as_zero():
    scene = linviz.make_scene("iris", start=[0.7, 1.3, 0])
    assert rescaled(rescaled(rescaled(scene, "standard"), "min-max"), "none").start["b"] == 0


def test_guesses_outlast_a_remedy_and_a_degree_but_not_other_columns():
    scene = linviz.make_scene("iris", optimizers=["gd", "manual:guesses=1 2 3"])
    mended = remedied(scene, Remedy("Standardize", standardize=True))
    assert linviz.run(mended).runs[1].losses == approx(linviz.run(scene).runs[1].losses)
    assert revise(scene, degree=2).runs[1].optimizer.guesses == ((1, 2, 0, 0, 0, 3),)
    assert revise(scene, features=["sepal_length_cm", "petal_width_cm"]).runs[1].optimizer.guesses == ()
