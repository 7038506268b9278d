"""A table that needs a choice, from the command line to the window."""

from pathlib import Path

import pytest
from pytest import approx

import linviz
from linviz.gui import app

AMBIGUOUS = 'größe,age,price\n"1,250",7,6\n"2,500",9,11\n"3,000",4,13\n'


@pytest.fixture
def show(command, open_window, monkeypatch):
    """Runs `linviz ...` up to its event loop, and gives the exit status, stderr, and the user if a window opened."""
    users = []

    def run(document, once_shown):
        users.append(open_window(document.scene))
        once_shown(users[-1].window)
        users[-1].settle()

    def show(*arguments):
        status, _, err = command(*arguments)
        return status, err, users[-1] if users else None

    monkeypatch.setattr(app, "_run", run)
    return show


def test_the_preview_opens_with_what_was_given(show, command):
    Path("t.csv").write_bytes(AMBIGUOUS.encode("mac-roman"))
    options = ["--encoding", "mac-roman", "--x", "1", "--y", "PRICE", "--steps", "7"]
    assert command("run", "t.csv", *options)[0] == 2
    status, _, user = show("t.csv", *options, "--save", "a.linviz")
    assert status == 0 and "decimals or thousands" in user.dialog.trouble.text()
    assert user.dialog.target.currentText() == "price"
    user.choose("Decimal mark", "comma (1,5)")
    user.push("Open")
    assert (user.scene.features, user.scene.steps) == (("größe",), 7)
    assert user.fit == approx([4, 1])
    assert linviz.load("a.linviz").features == ("größe",)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("missing.csv", "Cannot read"),
        ("t.csv --loss nope", "no loss"),
        ("t.csv --optimizer gd:eta=0", "must not be 0"),
        ("t.csv --x nope", "no column"),
        ("t.csv --encoding nope", "no encoding"),
    ],
)
def test_a_missing_file_or_a_bad_option_opens_no_window(show, arguments, words):
    Path("t.csv").write_text(AMBIGUOUS, encoding="utf-8")
    status, err, user = show(*arguments.split())
    assert (status, user) == (2, None) and words in err


def test_the_encoding_and_a_class_called_na_are_chosen_in_the_preview(show):
    Path("t.csv").write_bytes("šířka,label\n1,EU\n2,NA\n3,EU\n5,NA\n".encode("cp1250"))
    _, _, user = show("t.csv")
    assert "one class only" in user.dialog.trouble.text()
    user.type("Encoding", "cp1250")
    user.choose("Target", "label")
    user.choose("Positive class", "NA (now a gap)")
    user.push("Open")
    assert user.scene.features == ("šířka",)
    assert user.scene.table["label"].cells() == ["EU", "NA", "EU", "NA"]
