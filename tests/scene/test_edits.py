import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.core.optimizers import OPTIMIZERS
from linviz.scene import Run
from linviz.scene.edits import add_run, remove_run, rescaled, revise, with_optimizer, with_view
from linviz.scene.points import add_row, delete_rows, relabel

IRIS = linviz.make_scene("iris", start=[1, 2, 3], view={"model_box": [0, 1, 0, 1], "second_loss": "zero-one"})


def test_switching_the_loss_keeps_data_start_and_view():
    after = revise(IRIS, loss="hinge")
    assert (after.data, after.start, after.view) == (IRIS.data, IRIS.start, IRIS.view)


def test_another_target_brings_a_loss_that_suits_it_and_drops_what_no_longer_fits():
    after = revise(IRIS, target="petal_width_cm")
    assert (after.features, after.loss.name, after.positive) == (("petal_length_cm",), "squared", None)
    assert (after.start, after.view.model_box, after.view.second_loss) == ({}, None, None)
    assert revise(after, target="species").loss.name == "softmax"


def test_a_lower_degree_drops_parameters_that_are_gone():
    curved = with_view(revise(IRIS, degree=2).edit(start={"w1": 1, "w5": 2}, pins={"w4": 0}), plane=("w3", "w5"))
    after = revise(curved, degree=1)
    assert (after.start, after.pins, after.view.plane) == ({"w1": 1}, {}, None)


@pytest.mark.parametrize("scale", ["standard", "min-max", "l2"])
def test_rescaling_keeps_the_starts_model(scale):
    before, after = (linviz.run(scene.edit(steps=0)).report()["runs"][0] for scene in (IRIS, rescaled(IRIS, scale)))
    assert after["raw"] == approx(before["raw"], rel=1e-4)
    assert after["theta"] != before["theta"]


def test_a_run_keeps_its_colour_and_a_method_keeps_only_settings_that_mean_the_same():
    race = add_run(add_run(IRIS, Run()), Run.make({"optimizer": "gd:eta=0.3,batch=5"}))
    assert [run.colour for run in remove_run(with_view(race, run=1)).runs] == [0, 2]
    assert with_optimizer(race, OPTIMIZERS["momentum"]).run.optimizer.eta == 0.3
    adam = with_optimizer(race, OPTIMIZERS["adam"]).run.optimizer
    assert (adam.eta, adam.batch) == (None, 5)


def test_editing_rows_leaves_the_original_alone():
    edited = delete_rows(add_row(relabel(IRIS, 0), {"petal_length_cm": 9.0}), [1])
    assert edited.table["species"].cells()[0] == "virginica" and IRIS.table["species"].cells()[0] == "setosa"
    assert edited.table["petal_length_cm"].values[[1, -1]].tolist() == [1.3, 9]
    assert np.isnan(edited.table["petal_width_cm"].values[-1])


def test_a_start_for_other_columns_is_dropped():
    assert revise(IRIS, features=["sepal_length_cm", "petal_width_cm"]).start == {}


def test_what_a_scene_has_cached_is_none_of_its_fields():
    scene = linviz.make_scene("line")
    fields = iter(scene)
    first = next(fields)
    vars(scene)["cached_meanwhile"] = 1
    assert [name for name, _ in (first, *fields)] == list(type(scene).model_fields)
    assert "cached_meanwhile" not in dict(scene)
