"""What parameters, axes and formulas are called in a picture."""

import numpy as np

from linviz.core.base.text import isolated, number, subscript
from linviz.core.data.features import SCALED, term_name
from linviz.core.objectives.formula import OWN
from linviz.engine import Results
from linviz.files.datasets import dataset_name, datasets
from linviz.panels.drawing.measure import TextMeasure
from linviz.scene import Scene

# The parameters that an axis of the plane along the path names, and the share below which one is left out.
MIXED, FAINT = 3, 0.005
# A longer formula does not fit in a heading.
SHORT_FORMULA = 40


def axis_symbol(results: Results, position: int) -> str:
    axes = results.plane.slice.axes
    return ("along", "across")[position] if axes is None else results.scene.symbols[axes[position]]


def axis_label(results: Results, position: int) -> str:
    """A parameter with its term or role, or the mixture of parameters that the axis measures."""
    axes = results.plane.slice.axes
    fitting = results.problem.fitting
    symbol = axis_symbol(results, position)
    if axes is None and results.scene.layered:
        # No few of a network's weights stand for a direction.
        return ("along the path", "across")[position]
    if axes is None:
        return f"{symbol}: {_mixture(results, position)}"
    parameter = results.problem.parameters[axes[position]]
    meaning = parameter.role
    if fitting is not None:
        scaled = [f"{SCALED[results.scene.scale]} {term}".strip() for term in fitting.drawn_terms]
        meaning = fitting.term_of(parameter, scaled) or meaning
    return f"{symbol} ({meaning})" if meaning else symbol


def _mixture(results: Results, position: int) -> str:
    shares = results.plane.slice.basis[:, position]
    names = results.scene.symbols
    notable = [index for index in np.argsort(-np.abs(shares), kind="stable") if abs(shares[index]) >= FAINT]
    text = ""
    for index in sorted(notable[:MIXED]):
        sign = (" − " if text else "−") if shares[index] < 0 else (" + " if text else "")
        text += f"{sign}{number(round(abs(shares[index]), 2), 2)} {names[index]}"
    return text + (" + …" if len(notable) > MIXED else "")


def formula_title(scene: Scene) -> str:
    assert scene.formula is not None
    if scene.formula.startswith(OWN):
        return scene.formula.removeprefix(OWN)
    formula = f"J = {scene.formula}"
    if len(formula) <= SHORT_FORMULA:
        return formula
    name = dataset_name(scene)
    titles = (entry.title for entry in datasets() if entry.name == name)
    return next(titles, f"a formula in {' and '.join(scene.names)}")


def parameter_terms(
    results: Results, width: float, measure: TextMeasure, classes: bool = True
) -> tuple[list[str], str]:
    """The term that each parameter multiplies, or "", in at most `width` pixels.

    If the features had to be abbreviated for that, the second result says what the abbreviations stand for.
    """
    fitting = results.problem.fitting
    if fitting is None:
        return [""] * len(results.problem.names), ""
    design = fitting.design
    if design.feature_map.degree == 1 or all(measure.width(term, 12) <= width for term in fitting.drawn_terms):
        terms = [measure.elided(term, width, 12) for term in fitting.drawn_terms]
        explanation = ""
    else:
        features = len(design.inputs)
        short = ["x"] if features == 1 else [f"x{subscript(position + 1)}" for position in range(features)]
        terms = [term_name(term, short).replace("·", "") for term in design.feature_map.terms]
        pairs = zip(short, design.inputs, strict=True)
        explanation = ", ".join(f"{symbol} = {isolated(name)}" for symbol, name in pairs)
    parameters = [each if classes else each._replace(label=None) for each in fitting.parameters]
    return [
        measure.elided(fitting.term_of(each, terms, brief=True), 1.3 * width, 12) for each in parameters
    ], explanation
