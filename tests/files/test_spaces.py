"""Space-separated text: each name stays above its own column, or the file is refused."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linviz
from tests.files.cells import ORDINARY, columns

ROWS = "81    70    64\n55    92    78\n90    66    91\n72    85    50\n"
QUIZ, FINAL = [81, 55, 90, 72], [64, 78, 91, 50]


@pytest.mark.parametrize(
    ("name", "names", "first_row"),
    [
        ("shifted-names", "quiz lab midterm final", [81, 70, 64, 72]),
        ("single-space-header", "obs plot width height mass", [1, "AA", 1.5, 1.1, 40.5]),
        ("mixed-gaps-header", "quiz lab essay final", [81, 70, 64, 72]),
        ("prose-above-spaces", "lamp water days height", [1, 3, 10, 4.5]),
        ("spaces-quoted-comma", "year rain crop site", [2001, 2.5, 41.5, "North"]),
        ("space-then-tab", "rank place score dist", [1, "Alder", 0.91, 2]),
    ],
)
def test_course_files(name, names, first_row):
    found = columns(linviz.make_scene(ORDINARY / f"{name}.dat"))
    assert list(found) == names.split()
    assert [cells[0] for cells in found.values()] == first_row


@pytest.mark.parametrize(
    "content",
    [
        "quiz lab final\n" + ROWS,
        "quiz  lab work  final\n" + ROWS.replace("    ", " "),
        'quiz "lab work" final\n' + ROWS,
        "quiz lab\tfinal\n" + ROWS.replace("    ", "\t"),
        "quiz\tlab\tfinal\n" + ROWS.replace("    ", "\t").replace("55\t", "55 "),
        "quiz\tlab\tfinal\n" + ROWS.replace("    ", "\t").replace("90\t", "90\t\t"),
        "quiz lab final\n" + ROWS.replace("90    ", "90\t"),
        "Marks in spring\nquiz lab final\n" + ROWS,
        "quiz lab final\n(%) (%) (%)\n---- --- ----\n" + ROWS,
        "Of 4 pupils, in\nweek 3 of the term,\n"
        + "as told, at length, by their teacher\n" * 14
        + "quiz lab final\n"
        + ROWS,
        "# quiz lab final\n" + ROWS,
        'They called it "the\nspring term\n\nData:  quiz  lab  final\n' + ROWS,
        "quiz lab final\n" + ROWS.replace("    ", " ") + "Source: the office of the school\n",
        "quiz lab final town\n" + ROWS.replace("\n", " 'Mill, upper'\n"),
        "quiz lab final town\n" + ROWS.replace("\n", ' "Mill, upper"\n'),
        "quiz lab final town\n" + ROWS.replace("\n", "   New Mill\n").replace("New ", "", 1),
    ],
)
def test_names_stay_above_their_columns(read, content):
    found = columns(read(content, x="quiz", y="final"))
    assert (found["quiz"], found["final"]) == (QUIZ, FINAL)


def test_a_frame_as_pandas_prints_it(read):
    frame = pd.DataFrame({"quiz": QUIZ, "final mark": FINAL})
    assert columns(read(frame.to_string())) == {"row names": [0, 1, 2, 3], "quiz": QUIZ, "final mark": FINAL}


@pytest.mark.parametrize("header", ["quiz final", "quiz lab work final", "Marks in spring\nfirst quiz lab final"])
def test_a_header_that_cannot_be_matched_is_refused(read, header):
    with pytest.raises(linviz.InputError, match=r"has \d names, but the rows below have 3 cells"):
        read(f"{header}\n{ROWS}")
    assert columns(read(f"{header}\n{ROWS}", header=0))["column 1"] == QUIZ


def test_measurements_are_not_taken_for_row_names(read):
    with pytest.raises(linviz.InputError, match="2 names"):
        read("quiz lab\n11 70 64\n55 92 78\n90 66 91\n")
    with pytest.raises(linviz.InputError, match="Line 2 has 3 cells"):
        read("quiz;final\n" + ROWS.replace("    ", ";"))


def test_numbers_between_spaces_and_a_name_after_a_tab(read):
    assert columns(read(ROWS.replace("\n", '\t"ford 500"\n')))["column 3"] == FINAL


def test_a_title_is_no_header(read):
    assert columns(read(f"Marks of the spring term\n\n{ROWS}"))["column 1"] == QUIZ


@given(st.data())
def test_any_mixture_of_spaces_and_tabs(read, data):
    gaps = st.sampled_from([" ", " ", "  ", "     ", "\t", " \t"])
    names = ["quiz", "group", "lab", "final"]
    rows = list(zip(QUIZ, "abab", np.arange(4) + 0.5, FINAL, strict=True))
    lines = []
    for first, *rest in [names, *rows[:-1]]:
        lines.append(str(first) + "".join(f"{data.draw(gaps)}{cell}" for cell in rest))
    # Were "81 a" to keep its single space in every row, it would rightly be one cell.
    lines.append(" ".join(map(str, rows[-1])))
    found = columns(read("\n".join(lines), x="lab", y="final"))
    assert list(found) == names
    assert list(zip(*found.values(), strict=True)) == rows
