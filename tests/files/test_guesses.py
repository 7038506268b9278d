"""Which columns and classes are taken when nobody names them. The weights are those of scikit-learn and numpy."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import linviz
from tests.files.cells import ORDINARY, chosen


def fitted(scene):
    return *scene.features, scene.target, scene.positive_label


@pytest.mark.parametrize(
    ("name", "options", "expected", "weight"),
    [
        ("mixed-code-column.csv", {"y": "passed"}, ("hours", "fee", "passed", "1"), 0.56841952),
        ("gender-taken-as-target.csv", {}, ("Age", "Income", "Bought", "1"), 0.21973303),
        ("names-last.csv", {}, ("area", "price", None), 24.151471),
        ("negated-label.csv", {}, ("score", "decision", "admitted"), 0.19605558),
        ("class-named-NA.csv", {"positive": "NA"}, ("spend", "region", "NA"), 1.0446711),
    ],
)
def test_course_files(name, options, expected, weight):
    scene = linviz.make_scene(ORDINARY / name, scale="none", steps=0, **options)
    assert fitted(scene) == expected
    assert linviz.run(scene).optimum.theta[0] == approx(weight)


def test_ids_without_a_header_and_class_codes():
    assert fitted(linviz.make_scene(ORDINARY / "id-and-2-4-classes.data")) == ("column 2", "column 3", "column 4", "4")


@pytest.mark.parametrize("firsts", [(2104, 1600, 2401), (1990, 1991, 1992), (399900, 329900, 369000)])
def test_measurements_without_a_header_are_no_ids(read, firsts):
    assert read("{},3,1.5\n{},5,2.5\n{},4,4\n".format(*firsts)).features == ("column 1", "column 2")


TABLE = "a,b,c,d\n{}\n2,5,7,1.5\n4,1,3,2.5\n7,2,9,4.5\n"


def test_a_typo_stops_only_a_guess_that_falls_on_it(read):
    assert fitted(read(TABLE.format("3,4,1o,5"))) == ("a", "d", None)
    for row, name in (("1o,4,3,5", "a"), ("12O5,4,3,5", "a"), ("120K,4,3,5", "a"), ("3,4,5,1o", "d")):
        with pytest.raises(linviz.InputError, match=f"“{name}” has .* not a number"):
            read(TABLE.format(row))


def test_codes_are_passed_over_with_a_notice(read):
    scene = read(TABLE.format("PC 17599,4,3,5"))
    assert scene.features == ("b", "c")
    assert "“a” has “PC 17599”" in " ".join(scene.table.notes)
    with pytest.raises(linviz.InputError, match="holds codes"):
        read(TABLE.format("PC 17599,4,3,5"), x="a")


def test_labels_in_the_first_column_are_the_target_beside_measurements(read):
    assert read("diagnosis,size,depth\nM,1.5,2\nB,2,3\nB,4,7\n").target == "diagnosis"
    assert read("sex,age,bought\nM,15,no\nF,20,yes\nF,40,no\n").target == "bought"


def test_a_column_of_ones_is_the_bias(read):
    scene = read("1,2.5,3\n1,4,5.5\n1,7,8\n")
    assert scene.features == ("column 2",)
    assert "“column 1” is all ones" in " ".join(scene.table.notes)
    assert "repeats the bias" in linviz.run(linviz.make_scene([[1, 2], [1, 4], [1, 5]], [1, 2, 4])).notes[0]


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("Not_Churned", "Churned"),
        ("unpaid", "paid"),
        ("non-fraud", "fraud"),
        ("notckd", "ckd"),
        ("no", "maybe"),
        ("did not cope", "coped"),
        ("inactive", "active"),
        ("private", "union"),
        ("east", "north"),
    ],
)
def test_a_negation_is_not_the_positive_class(negative, positive):
    assert linviz.make_scene([1, 2, 3], [negative, positive, negative]).positive_label == positive


def test_categories_are_classes_and_stay_so_in_a_file(tmp_path):
    frame = pd.DataFrame({"size": [1.5, 2, 4, 7], "grade": pd.Categorical([3, 1, 2, 1])})
    assert linviz.make_scene(frame["size"], frame["grade"]).class_names == ("1", "2", "3")
    linviz.save(linviz.make_scene(frame), tmp_path / "a.linviz")
    assert linviz.load(tmp_path / "a.linviz").class_names == ("1", "2", "3")
    assert chosen(linviz.make_scene(frame, x="grade", y="size"))[0] == [3, 1, 2, 1]
    assert not linviz.make_scene(frame, loss="squared").classifies


def test_integer_labels_of_a_frame_are_names():
    frame = pd.DataFrame([[1, 3, 9], [2, 5, 7], [4, 9, 8]])
    assert chosen(linviz.make_scene(frame, x=0, y=1)) == [[1, 2, 4], [3, 5, 9]]
    assert chosen(linviz.make_scene(frame, x=[2, 1], y=np.int64(0))) == [[9, 7, 8], [3, 5, 9], [1, 2, 4]]
    with pytest.raises(linviz.InputError, match="no column “3”"):
        linviz.make_scene(frame, x=0, y=3)
    assert linviz.make_scene(frame.set_axis(list("abc"), axis=1), x=1, y=2).target == "b"


@pytest.mark.parametrize("spelling", ["NA", "null", "n/a", "?", "-"])
def test_a_gap_that_is_named_as_the_positive_class_is_a_class(read, command, spelling):
    regions = ["EU", spelling, spelling, "EU", ""]
    content = "spend,region,sex\n" + "".join(
        f"{x}.5,{region},{spelling if x else 'f'}\n" for x, region in enumerate(regions)
    )
    expected = ["EU", spelling, spelling, "EU", None]
    scene = read(content, y="region", positive=spelling)
    assert chosen(scene)[-1] == expected
    assert scene.table["sex"].missing == 4
    assert chosen(linviz.make_scene([1, 2, 3, 4, 5], regions, positive=spelling))[-1] == expected
    status, out, _ = command("run", "table.csv", "--y", "region", f"--positive={spelling}", "--json")
    assert (status, json.loads(out)["rows"], json.loads(out)["positive"]) == (0, 4, spelling)


def test_a_gap_that_nobody_names_stays_a_gap():
    scene = linviz.make_scene(ORDINARY / "class-named-NA.csv")
    assert linviz.run(scene).report()["dropped"] == 3
    assert linviz.run(linviz.make_scene(scene, positive="NA")).report()["dropped"] == 0


@pytest.mark.parametrize(
    "labels",
    [
        ["partial", "total", "partial", "total", "total"],
        ["none", "partial", "none", "partial", "total"],
        ["Shell", "Total", "BP", "Eni", "Equinor"],
    ],
)
def test_a_class_or_name_called_total_is_kept(read, labels):
    rows = [f"{label},{x},{y}\n" for label, x, y in zip(labels, [2, 3, 7, 4, 9], [1, 8, 2, 6, 5], strict=True)]
    assert read("kind,x,y\n" + "".join(rows)).table["kind"].cells() == labels


@pytest.mark.parametrize(
    "rows",
    [
        "a,$1,2\na,$2,5\nb,$4,6\nb,$8,7\nTotal,$15,5\n",
        "a,1,2\na,2,5\nTotal,3,7\nb,4,6\nb,8,7\nTotal,12,13\n",
        "Total,15,20\na,1,2\na,2,5\nb,4,6\nb,8,7\n",
        "a,1,2\nb,2,5\nc,4,6\nd,8,7\nTotal,99,99\n",
    ],
)
def test_true_totals_are_passed_over(read, rows):
    assert chosen(read("kind,x,y\n" + rows)) == [[1, 2, 4, 8], [2, 5, 6, 7]]
