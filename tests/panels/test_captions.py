"""Mathematics in captions."""

import pytest

from linviz.panels.drawing.measure import FontFileMeasure
from linviz.panels.drawing.prose import Prose


def shapes(text, width=2000, lines=4):
    return list(Prose(FontFileMeasure(), 15, "#000000", width).set(text, lines).shapes(0, 0))


def by_text(text):
    return {shape.text: shape for shape in shapes(text) if hasattr(shape, "text")}


@pytest.mark.parametrize(
    "text",
    [
        "From $5 to $10.",
        "Between $5-$10, or $3/$4.",
        "It costs 5$ or 7$.",
        "5$/kg or 7$/kg",
        "US$5 and CA$7",
        "$ 5 and $ 6",
        "$$ and $$$",
        "A lone $x",
        "$650 to $1,800, about 11$ per m2",
        r"$\frac{1}{$ stays",
        "$" + "{" * 390 + "$",
    ],
)
def test_prices_and_what_is_not_latex_stay_as_typed(text):
    assert [shape.text for shape in shapes(text, 9000)] == [text]


def test_mathematics_stands_among_prices():
    found = by_text(r"At $5 a ticket, $\eta$ is \$x\$.")
    assert list(found) == ["At $5 a ticket, ", "η", " is $x$."] and found["η"].italic


def test_scripts_and_fractions_lie_where_they_belong():
    found = by_text(r"$w_i^2 - \frac{a}{b} \hat{y} \mathbf{x} < \text{n o}$")
    middle = {text: shape.rect.centre[1] for text, shape in found.items()}
    assert middle["2"] < middle["w"] < middle["i"] and middle["a"] < middle["−"] < middle["b"]
    assert found["2"].rect.left == found["i"].rect.left and found["2"].size < found["w"].size
    assert found["x"].bold and {"y\u0302", "<", "n\u00a0o"} <= set(found)


def test_lines_with_tall_mathematics_do_not_overlap_or_run_over():
    found = [shape for shape in shapes(r"so $\frac{a}{\frac{b}{c}}$ and " * 12, 300, 3) if hasattr(shape, "text")]
    assert max(shape.rect.right for shape in found) < 306
    tops, bottoms = ({shape.rect.centre[1] for shape in found if shape.text == letter} for letter in "ac")
    assert len(tops) == 3 and all(c + 8 < a for c, a in zip(sorted(bottoms), sorted(tops)[1:], strict=False))
