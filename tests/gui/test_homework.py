"""A student's own path in the real window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication

from tests.test_homework import loop, scene


def findings(user):
    panel = user.panel("check")
    return " ".join(shape.text for shape in next(panel.draw_moving(None)).shapes if shape.role == "finding")


def test_a_path_is_opened_and_checked_again_after_each_edit(open_window, tmp_path):
    user = open_window(scene())
    np.savetxt(tmp_path / "try 2.csv", loop(bug="other-eta"), delimiter=",")
    user.picks_file(tmp_path / "try 2.csv")
    user.command("open-path")
    assert "“try 2” differs" in findings(user) and "a learning rate of 0.035" in findings(user)
    user.press("Down")
    user.type("η", "0.035")
    assert "matches" in findings(user)
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert len(user.scene.runs) == 1 and user.panel("check") is None


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("paste", pd.DataFrame(loop(), columns=["w1", "w2", "b"]).to_csv(sep="\t", index=False)),
        ("paste-path", str(loop().tolist())),
        ("paste-path", str(loop())),
        ("paste-path", repr(list(loop()))),
        ("paste-path", "\n".join(map(str, loop()))),
    ],
    ids=range(5),
)
def test_a_path_is_pasted_as_cells_or_as_python_prints_it(open_window, command, text):
    user = open_window(scene())
    QGuiApplication.clipboard().setText(text)
    user.command(command)
    assert "matches" in findings(user) and user.session.results.trace.steps == 30
