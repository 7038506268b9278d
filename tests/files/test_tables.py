"""Tables as people save them give the clean table's answer, or a message that names the cause."""

import contextlib
import datetime
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linviz
from linviz.files.tables import formats, text
from linviz.files.tables.plain import PlainGrid
from tests.files.cells import chosen

X, Y = [1.5, 2.0, -3.25, 1200.5], [10.0, 20.5, 30.0, 40.0]
CLEAN = "size,price\n1.5,10\n2,20.5\n-3.25,30\n1200.5,40\n"
BODY = CLEAN.partition("\n")[2]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "CRLF and a BOM": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR only": CLEAN.replace("\n", "\r"),
    "UTF-16 with tabs": GERMAN.replace(";", "\t").encode("utf-16"),
    "Windows-1252": ("Größe in €\n" + GERMAN).encode("cp1252"),
    "Excel's sep line": "sep=;\n" + GERMAN,
    "bars": CLEAN.replace(",", " | "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces before quotes": "size, note, price\n" + "".join(f'{x}, "a, b", {y}\n' for x, y in zip(X, Y, strict=True)),
    "quoted decimal commas": 'size,price\n"1,5",10\n2,"20,5"\n"-3,25",30\n"1200,5",40\n',
    "thousands with commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "thousands with points": GERMAN.replace("1200", "1.200"),
    "thousands with spaces": GERMAN.replace("1200", "1\u202f200"),
    "currency and percent": 'size,price\n$1.50,10%\n$2,20.5%\n($3.25),30 %\n"$1,200.50 ",40%\n',
    "a true minus": CLEAN.replace("-", "−"),
    "title and comments": "Prices, as of May\n\n# made by hand, with care, in a hurry\n"
    + CLEAN
    + "# end, at last, here\n",
    "a padded title": "Prices,\n,\n" + CLEAN,
    "a preamble with numbers": "Rows:,4\nYear:,2020\n\n" + CLEAN,
    "units": "size,price\nm²,EUR\n" + BODY,
    "a rule": "size,price\n---,---\n" + BODY,
    "numpy's header": "# size price\n" + BODY.replace(",", " "),
    "empty rows and columns": ",,,\n,size,,price\n" + "".join(f",{x},,{y}\n,,,\n" for x, y in zip(X, Y, strict=True)),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "short rows": "size,price,note\n1.5,10\n2,20.5,odd\n-3.25,30\n1200.5,40\n",
    "pandas' index": ",size,price\n" + "".join(f"{i},{X[i]},{Y[i]}\n" for i in range(4)),
    "R's row names": '"size" "price"\n' + "".join(f'"{i + 1}" {X[i]} {Y[i]}\n' for i in range(4)),
    "an id": "ID,size,price\n" + "".join(f"{7 * i + 100},{X[i]},{Y[i]}\n" for i in range(4)),
    "aligned": "  city name     size   price\n" + "".join(f"  New Town {i}  {X[i]:7}  {Y[i]}\n" for i in range(4)),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "a line break in a cell": 'note,size,price\n"a\nb",1.5,10\nc,2,20.5\nd,-3.25,30\ne,1200.5,40\n',
    "a total and a source": CLEAN + "Total,100.5\n\nSource: the shop\n",
    "a repeated header": CLEAN.replace("-3.25", "size,price\n-3.25"),
    "statistics below": CLEAN + "Mean,25\nSD,3\nMax:,40\n",
    "a subtotal between": "town,size,price\na,1.5,10\nb,2,20.5\nSubtotal,3.5,30.5\nc,-3.25,30\nd,1200.5,40\n",
    "names like asides": "name,size,price\na,1.5,10\n#1 seed,2,20.5\n# a comment\nc,-3.25,30\nTotal Recall,1200.5,40\n",
    "one unit": "size,price\n" + "".join(f"{x} m²,{y}\n" for x, y in zip(X, Y, strict=True)),
    "no header": BODY,
}


@pytest.mark.parametrize(("grid", "block"), [(text.TextGrid, 2_000_000), (text.TextGrid, 5), (PlainGrid, 0)])
@pytest.mark.parametrize("form", SAME)
def test_every_ordinary_form_gives_the_same_numbers(read, form, grid, block, monkeypatch):
    monkeypatch.setattr(formats, "FORMATS", (grid,))
    monkeypatch.setattr(text, "_BLOCK", block)
    scene = read(SAME[form])
    assert chosen(scene) == [X, Y]
    assert form == "no header" or (*scene.features, scene.target) == ("size", "price")


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "null", "None", "?", "-", "--", ".", "***", "#N/A", "#DIV/0!"])
def test_only_rows_with_a_gap_in_a_chosen_column_are_dropped(read, gap):
    result = linviz.run(read(f"a,b,c\n{gap},1,1\n2,2,{gap}\n3,{gap},3\n4,5,4\n", x="A", y="b"))
    assert (result.report()["rows"], result.report()["dropped"]) == (2, 2)
    assert result.notes[-1:] == ["2 rows dropped for missing values in “a” (1), “b” (1)."]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('x,y\n"1,234",1\n"2,345",2\n"3,456",4\n', "“x” has “1,234”.*decimals or thousands"),
        ("x;y\n0;1\n1,250;2\n2,500;3\n5;4\n", "decimals or thousands"),
        ("x;y\n120.000 €;1\n135.500 €;2\n", "decimals or thousands"),
        ("x;y\n1.200;1\n2.100;2\n", "decimals or thousands"),
        ("x,y\n1,2,5\n2,4,1\n3,7,2\n", "Line 2 has 3 cells"),
        ("x;y\n1,5;1\n2.5;2\n3,5;4\n", "“x” has .*decimal mark"),
        ("x,y\n1,1\n2,about 2\n3,4\n", "“y” has “about 2” in data row 2"),
        ("x,y\nabout 1,1\n2,2\n3,4\n", "“x” has “about 1” in data row 1"),
        ("x,y\n$1,1\n€2,2\n$3,4\n", "one unit"),
        ("x,y\n5%,1\n0.1,2\n7%,4\n", "one unit"),
        ("x,y\n1,1\ninf,2\n3,4\n", "“x” is infinite"),
        ("x,y\n01/02/2024,1\n03/02/2024,2\n", "“x” holds dates"),
        ("x,y\n1,1\n2,2,5\n3,4\n", "Line 3 has 3 cells"),
        ("x y z\n1 1 1\n2   2\n3 4 5\n", "Line 3 has 2 cells"),
        ('x,y\n1,"2\n3,4\n', "quote"),
        ("x,y\n1,yes\n2,yes\n", "one class only"),
        ("x,y\n1,\n,2\n", "No row is complete"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0", "neither a text table nor a workbook"),
        (b"PK\x03\x04 damaged", "cannot be read as a workbook"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(read, content, words):
    with pytest.raises(linviz.InputError, match=words):
        linviz.run(read(content, x="x", y="y"))


def test_corrections_settle_what_is_ambiguous(read):
    content = 'x,y\n"1,234",1\n"2,345",2\n'
    assert chosen(read(content, decimal="comma"))[0] == [1.234, 2.345]
    assert chosen(read(content, decimal="point"))[0] == [1234, 2345]
    assert chosen(read("1;2\n3;4\n5;7\n", header=1, separator=";")) == [[3, 5], [4, 7]]


def test_the_rest_of_the_file_settles_a_columns_marks(read):
    assert chosen(read("x;y\n1.234;1,5\n2.345;2,5\n"))[0] == [1234, 2345]
    assert chosen(read('x,y\n"1,234",1.5\n"2,345",2.5\n'))[0] == [1234, 2345]


@pytest.mark.parametrize("content", ["x;y\n950;1\n1.200;2\n", "x\ty\n950\t1\n1.200\t2\n", 'x,y\n950,1\n"1,200",2\n'])
def test_hundreds_beside_a_mark_make_it_one_for_thousands(read, content):
    assert chosen(read(content))[0] == [950, 1200]


def test_gaps_among_labels_are_gaps_and_words_are_classes(read):
    scene = read("y,x\nyes,1\n-,2\n#DIV/0!,3\nNone,4\n***,5\naverage,6\naverage,7\n")
    assert chosen(scene)[1] == ["yes", None, None, "None", None, "average", "average"]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("year,price index\n1990,100\n1991,104\n", ("year", "price index")),
        ("traffic,NO\n5,7\n8,9\n", ("traffic", "NO")),
        ("a,b\n1.5,2\n3,2\n", ("a", "b")),
        ("day,a,b,version\n2020-01-01,1.5,2,1\n2020-01-02,3,5,1\n", ("a", "b")),
    ],
)
def test_guessed_columns(read, content, columns):
    scene = read(content)
    assert (*scene.features, scene.target) == columns


def test_a_named_target_with_one_class_is_not_swapped_for_another(read):
    with pytest.raises(linviz.InputError, match="“label” holds one class only"):
        read("height,weight,label\n1,2,yes\n3,5,yes\n")


def test_numbers_are_read_to_the_last_digit(read):
    values = np.random.default_rng(0).normal(size=(200, 2)) * 1e-4
    assert chosen(read("x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in values.tolist()))) == values.T.tolist()


@pytest.mark.parametrize(
    ("labels", "positive", "expected"),
    [
        (["no", "Yes ", "yes", "no"], None, [-1, 1, 1, -1]),
        (["TRUE", "FALSE", "TRUE", "FALSE"], None, [1, -1, 1, -1]),
        (["-1", "+1", "1", "-1"], None, [-1, 1, 1, -1]),
        (["+", "-", "-", "+"], None, [1, -1, -1, 1]),
        (["ash", "elm", "oak", "elm"], "ELM", [-1, 1, -1, 1]),
        (["1", "2", "3", "2"], "2.0", [-1, 1, -1, 1]),
    ],
)
def test_targets_of_every_kind(read, labels, positive, expected):
    scene = read("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, labels, strict=True)), positive=positive)
    assert scene.loss.name == "log"
    assert linviz.run(scene).runs[0].problem.design.train.rows.targets.tolist() == expected


def test_dates_become_years_and_years_can_be_names(read):
    assert chosen(read("day,y\n2020-01-01,1\n2020-07-02,2\n"))[0] == [2020, 2020.5]
    assert read("land,2019,2020\nA,1.5,2\nB,3,4\n").features == ("2019",)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x,y\n1,2.5\n", "one training row"),
        ("x,y\n1,2\n1,3\n", "“x” is constant"),
        ("a,b,y\n1,1,2\n4,4,3\n", "repeats"),
    ],
)
def test_degenerate_data_gets_a_sentence_and_an_answer(read, content, words):
    result = linviz.run(read(content, scale="standard", steps=5))
    assert words in " ".join(result.notes)
    assert result.optimum is not None


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Sales")
    for row in (["Title"], [], [None, "day", "size", "price"]):
        sheet.append(row)
    for index, (x, y) in enumerate(zip(X, Y, strict=True)):
        sheet.append([None, datetime.date(2020 + index, 1, 1), x, str(y) if index == 1 else y])
    sheet.append([None, "Total", 5, 6])
    book.save(path := tmp_path / "book.xlsx")
    assert chosen(linviz.make_scene(path, "price", x=["day", "size"])) == [[2020, 2021, 2022, 2023], X, Y]
    with pytest.raises(linviz.InputError, match="no sheet “Other”"):
        linviz.make_scene(path, sheet="Other")


def test_an_ods_file(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(x)}{cell(y)}</table:table-row>" for x, y in zip(X, Y, strict=True))
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="One">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    assert chosen(linviz.make_scene(path)) == [X, Y]


def test_a_workbook_with_one_far_cell_is_refused_and_not_unfolded(tmp_path):
    book = openpyxl.Workbook()
    for row in zip(X, Y, strict=True):
        book.active.append(row)
    book.active["XFD1048576"] = 1
    book.save(path := tmp_path / "far.xlsx")
    with pytest.raises(linviz.InputError, match="limit"):
        linviz.make_scene(path)


def test_too_many_rows_are_refused(read):
    with pytest.raises(linviz.InputError, match="2,000,000 rows"):
        read(b"x,y\n" + b"1,2\n" * 2_000_001)


CELLS = st.sampled_from(
    ["1", "2.5", "3,5", "-4", "1e999", "a", "b c", "", "NA", '"', '"q"', "#", "2020-01-01", "5%", " "]
)


@given(
    st.lists(st.lists(CELLS, max_size=4), max_size=7),
    st.sampled_from(",;\t |"),
    st.binary(max_size=3),
    st.sampled_from([None, None, 0, 1, 3]),
)
def test_any_table_gives_an_answer_or_one_message(read, rows, separator, tail, header):
    with contextlib.suppress(linviz.InputError):
        report = linviz.run(read("\n".join(map(separator.join, rows)).encode() + tail, header=header)).report()
        assert 1 <= report["rows"] <= len(rows) + 3


@pytest.mark.parametrize("row", ["{0},{1},red;blue", "{0},{1},a|b", "{0},0;{1},0;Ayr, UK", "{0}\t{1}\ta, b; c"])
def test_without_a_header_the_separator_is_the_mark_that_leaves_numbers(row, tmp_path):
    (path := tmp_path / "a.csv").write_text("\n".join(row.format(x, 2 * x + 1) for x in range(1, 9)))
    assert linviz.run(linviz.make_scene(path, x=1, y=2, scale="none")).optimum.theta == pytest.approx([2, 1])
