"""Files of other programs, written here by their libraries or from their specifications."""

import io
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse
from scipy.io import savemat

import linviz
from tests.files.cells import ORDINARY, chosen, columns


@pytest.mark.parametrize(
    ("name", "options", "weight"),
    [
        ("weka.arff", {"x": "size", "positive": "high"}, 1.4030236),
        ("stata.dta", {}, 1.97),
        ("octave.mat", {}, 1.97),
    ],
)
def test_course_files(name, options, weight):
    assert linviz.run(linviz.make_scene(ORDINARY / name, scale="none", steps=0, **options)).optimum.theta[0] == approx(
        weight
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ((ORDINARY / "sparse.libsvm").read_bytes(), "libsvm"),
        (b"\x09\x00\x04\x00\x02\x00\x10\x00\x0a\x00\x00\x00", r"Excel 2 \(BIFF2\)"),
        ("# Created by Octave 8\n# name: X\n# type: matrix\n 1\n 2\n\n# name: y\n 3\n 4\n", "Octave's own"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM", "MATLAB 7.3"),
        ((ORDINARY / "octave.mat").read_bytes()[:200], "cannot be read as a MATLAB file"),
        # The values of X claim a type that does not exist.
        ((ORDINARY / "octave.mat").read_bytes().replace(b"X\0\0\0\x09", b"X\0\0\0\x61"), "it is damaged"),
        ((ORDINARY / "stata.dta").read_bytes()[:200], "cannot be read as a Stata file"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_named(read, content, words):
    with pytest.raises(linviz.InputError, match=words):
        read(content)


def test_times_of_day_are_not_libsvm(read):
    assert chosen(read("5 9:30\n7 9:45\n8 9:50\n".replace("\n", " 2\n"), x=1, y=3))[0] == [5, 7, 8]


ARFF = """% A comment, with commas
@RELATION 'a trial'
@ATTRIBUTE note string
@attribute 'leaf size' REAL
@attribute day date "yyyy-MM-dd"
@attribute town {'Köln, Süd', total}
@attribute grade{1,2,3}

@DATA
plain, 1.5, 2020-01-01, total, 3
% between rows
'it\\'s 5%, or so', ?, 2021-01-01, 'Köln, Süd', 1
?, 4, ?, ?, 2
"""


def test_arff_with_strings_dates_and_gaps(read):
    scene = read(ARFF, "trial.txt")
    assert columns(scene) == {
        "note": ["plain", "it's 5%, or so", None],
        "leaf size": [1.5, None, 4],
        "day": [2020, 2021, None],
        "town": ["total", "Köln, Süd", None],
        "grade": [3, 1, 2],
    }
    assert (scene.target, scene.class_names) == ("grade", ("1", "2", "3"))


@pytest.mark.parametrize(
    ("row", "words"), [("a,1,?,total", "row 4 has fewer"), ("a,1,?,total,1,1", "has more"), ("{1 2.5}", "sparse")]
)
def test_arff_rows_that_do_not_fit(read, row, words):
    with pytest.raises(linviz.InputError, match=words):
        read(ARFF + row, "a.arff")


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_with_value_labels_dates_and_gaps(read, version):
    days = pd.to_datetime(["2020-01-01", None, "2022-01-01"])
    frame = pd.DataFrame({"day": days, "make": ["a", "b", ""], "mpg": [22, np.nan, 30.5], "foreign": [0, 1, 1]})
    options = {"version": version, "write_index": False, "convert_dates": {"day": "td"}}
    frame.to_stata(file := io.BytesIO(), value_labels={"foreign": {0: "Domestic", 1: "Foreign"}}, **options)
    assert columns(read(file.getvalue(), "auto.dta")) == {
        "day": [2020, None, 2022],
        "make": ["a", "b", None],
        "mpg": [22, None, 30.5],
        "foreign": ["Domestic", "Foreign", "Foreign"],
    }
    frame.to_stata(file := io.BytesIO(), value_labels={"foreign": {0: "car", 1: "car"}}, **options)
    assert columns(read(file.getvalue(), "auto.dta"))["foreign"] == [0, 1, 1]


def mat(variables, **options):
    savemat(file := io.BytesIO(), variables, **options)
    return file.getvalue()


X = np.array([[1.5, 7], [2, 5], [4, 6.5]])
Y = np.array([0, 1, 1], np.uint8)


@pytest.mark.parametrize(
    "content",
    [
        mat({"y": Y[:, None], "X": X}, do_compression=True),
        mat({"X": X.T, "y": Y, "lambda": 3.0, "about": "text", "options": {"a": 1}}),
        mat({"X": sparse.csc_array(X), "y": Y.astype(bool)}),
        mat({"X": X, "y": Y}, format="4"),
    ],
    ids=["compressed", "sideways", "sparse", "level 4"],
)
def test_a_matrix_and_a_vector(read, content):
    scene = read(content, "ex.mat")
    assert columns(scene) == {"X1": [1.5, 2, 4], "X2": [7, 5, 6.5], "y": [0, 1, 1]}
    assert scene.classifies


def test_held_out_variables_are_other_sheets(read):
    content = mat(
        {"Xval": [5, 6, 8], "yval": [1, 4, 9], "Xtest": [2, 7, 9], "ytest": [3, 2, 8], "X": [1, 3], "y": [2, 7]}
    )
    scene = read(content, "ex.mat")
    assert columns(scene) == {"X": [1, 3], "y": [2, 7]}
    assert "The sheets are X, Xval, Xtest" in scene.table.notes[0]
    assert columns(read(content, "ex.mat", sheet="xtest")) == {"Xtest": [2, 7, 9], "ytest": [3, 2, 8]}


def test_a_cell_array_of_labels(read):
    content = mat({"species": np.array(["ash", "elm", "ash"], dtype=object), "meas": X})
    assert chosen(read(content, "trees.mat")) == [*X.T.tolist(), ["ash", "elm", "ash"]]


def test_a_huge_sparse_matrix_is_refused(read):
    with pytest.raises(linviz.InputError, match="limit"):
        read(mat({"X": sparse.csc_array((10**6, 10**3))}), "ex.mat")


def test_the_encoding_is_named_and_can_be_corrected(read, command):
    content = "délka,šířka\n1,2\n3,5\n".encode("cp1250")
    assert "read as cp1252" in read(content).table.notes[0]
    assert read(content, encoding="cp1250").table.names == ["délka", "šířka"]
    assert command("run", "table.csv", "--encoding", "cp1250", "--y", "šířka")[0] == 0
    for encoding, words in (("utf-8", "is not utf-8 text"), ("klingon", "no encoding"), ("hex", "no encoding")):
        with pytest.raises(linviz.InputError, match=words):
            read(content, encoding=encoding)
    assert not read("délka,šířka\n1,2\n3,5\n").table.notes


def test_an_xls_file():
    """xlwt wrote it, with a cover sheet and a title."""
    scene = linviz.make_scene(ORDINARY / "excel-97.xls")
    assert columns(scene) == {"day": [2020, 2021, 2022], "Größe": [1.5, 2, -3.25], "price": [10, 20.5, 30]}


def zipped(entries):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(*last_rows):
    def cell(value, repeat=1):
        content = "" if value is None else f'office:value-type="float" office:value="{value}"'
        return f'<table:table-cell table:number-columns-repeated="{repeat}" {content}/>'

    rows = [(1, cell(x) + cell(y) + cell(None, 16382)) for x, y in X]
    rows += [(repeat, "".join(cell(*each) for each in cells)) for repeat, cells in last_rows]
    xml = "".join(f'<table:table-row table:number-rows-repeated="{n}">{cells}</table:table-row>' for n, cells in rows)
    content = f'<office:document-content><table:table table:name="One">{xml}</table:table></office:document-content>'
    manifest = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<a/>"}
    return zipped({**manifest, "content.xml": content})


def xlsb(*more_cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def text(string):
        return struct.pack("<I", len(string)) + string.encode("utf-16le")

    cells = [(row, column, value) for (row, column), value in np.ndenumerate(X)] + list(more_cells)
    data = b"".join(
        record(0, struct.pack("<I13x", row)) + record(5, struct.pack("<I4xd", column, value))
        for row, column, value in cells
    )
    # The dimensions that a sheet states need not be true.
    sheet = record(129) + record(148, struct.pack("<4I", 0, 2, 0, 1)) + record(145) + data + record(146) + record(130)
    listed = record(156, struct.pack("<2I", 0, 1) + text("rId1") + text("One"))
    book = record(131) + record(143) + listed + record(144) + record(157, bytes(26)) + record(132)
    links = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'
    return zipped({"xl/workbook.bin": book, "xl/_rels/workbook.bin.rels": links, "xl/worksheets/sheet1.bin": sheet})


@pytest.mark.parametrize("content", [ods((1_048_573, [(None, 16384)])), xlsb()], ids=["padded ods", "xlsb"])
def test_ordinary_sheets_pass_the_size_check(read, content):
    assert chosen(read(content)) == X.T.tolist()


@pytest.mark.parametrize(
    "content",
    [
        ods((1_000_000, [(1, 16384)])),
        ods((1_000_000, [(None, 1)]), (1, [(None, 16000), (1, 1)])),
        xlsb((1_048_575, 16383, 1.0)),
    ],
    ids=["repeated ods", "far ods", "far xlsb"],
)
def test_huge_sheets_are_refused_before_they_are_unfolded(read, content, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(linviz.InputError, match="limit"):
        read(content)
