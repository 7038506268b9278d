import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import linviz
from linviz.core.objectives.formula import formula_objective
from tests.helpers import results_of


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("2x^2 + 1e-1*y − -x^2", lambda x, y: 3 * x**2 + 0.1 * y),
        ("-x^2*y + 2^-y", lambda x, y: -(x**2) * y + 2**-y),
        ("x^y / (1 + y²)", lambda x, y: x**y / (1 + y * y)),
        (
            "exp(sin(x*y)) + ln(x) * cos(pi*y)",
            lambda x, y: math.exp(math.sin(x * y)) + math.log(x) * math.cos(math.pi * y),
        ),
        ("sqrt(x)*tanh(y) - atan(x/y) + tan(x)", lambda x, y: x**0.5 * math.tanh(y) - math.atan(x / y) + math.tan(x)),
        ("abs(x - y)^3 + 3(x+e)", lambda x, y: abs(x - y) ** 3 + 3 * (x + math.e)),
    ],
)
def test_values_and_exact_derivatives(text, function):
    objective, at = formula_objective(text), np.array([0.7, 1.3])
    steps = 1e-6 * np.eye(2)
    assert objective.value(at) == approx(function(*at))
    assert objective.gradient(at) == approx([(function(*at + h) - function(*at - h)) / 2e-6 for h in steps], rel=1e-6)
    bends = [(objective.gradient(at + h) - objective.gradient(at - h)) / 2e-6 for h in steps]
    assert objective.hessian(at) == approx(np.array(bends), rel=1e-6, abs=1e-8)


@pytest.mark.parametrize(
    "text",
    ["__import__('os').system('x')", "x.real", "[x][0]", "lambda: x", "x if y else 1", "x+y+z", "3", "x +", "", "exp",
     "open(x)", "'x'", "x\0", "(" * 240 + "x", "x+" * 300 + "x", "9" * 400 + "*x", "(x:=1)", "exp(x, y)"],
)  # fmt: skip
def test_anything_else_is_refused(text):
    with pytest.raises(linviz.InputError):
        linviz.make_scene(formula=text)


_LEAVES = st.sampled_from(["x", "y", "0", "1", "2.5", "1e308", "pi"])
FORMULAS = st.recursive(
    _LEAVES,
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from(["exp", "log", "sqrt", "abs", "tan", "-", "sign"]), inner)
    ),
    max_leaves=6,
)


@given(FORMULAS | st.text("xy01e.+-*/^() ,_", max_size=12), st.sampled_from(["gd", "newton", "bfgs", "evolution"]))
def test_a_formula_gives_results_or_one_message(text, optimizer):
    try:
        scene = linviz.make_scene(formula=text, optimizers=optimizer, steps=5)
    except linviz.InputError:
        return
    results = results_of(scene)
    assert np.isfinite(results.trace.thetas).all()
    assert results.heatmap.scale.low < results.heatmap.scale.high
