"""Small data and independent mathematics that several tests share."""

import re

import numpy as np

import linviz
from linviz.core.base.jobs import finish
from linviz.engine import Engine

# Each loss as the manual defines it, with t = ±1.
DEFINITIONS = {
    "squared": lambda z, y: (z - y) ** 2,
    "absolute": lambda z, y: np.abs(z - y),
    "huber": lambda z, y: np.where(np.abs(z - y) <= 1, (z - y) ** 2 / 2, np.abs(z - y) - 0.5),
    "sigmoid-squared": lambda z, t: ((1 + np.tanh(z / 2)) / 2 - (t > 0)) ** 2,
    "least-squares": lambda z, t: (z - t) ** 2,
    "log": lambda z, t: np.logaddexp(0, -t * z),
    "hinge": lambda z, t: np.maximum(0, 1 - t * z),
    "perceptron": lambda z, t: np.maximum(0, -t * z),
    "zero-one": lambda z, t: 1.0 * (np.where(z >= 0, 1, -1) != t),
}
REGRESSION = ("squared", "absolute", "huber")


def sample(loss="squared", rows=60, features=2, seed=0):
    """X and a target that suits the loss: numbers, or ±1 that no line separates."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features))
    y = X @ np.linspace(1.5, 0, features) + 0.5 + rng.normal(size=rows)
    return X, y if loss.partition(":")[0] in REGRESSION else np.where(y > 0.5, 1.0, -1.0)


def solve(*data, **options):
    return linviz.run(linviz.make_scene(*data, **options))


def results_of(scene, step=0):
    return finish(Engine().results(scene, step))


def arithmetic(text):
    """A printed calculation as Python."""
    text = re.sub(
        "×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)",
        lambda m: "e" + m[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")),
        text.replace("(10⁻", "(1×10⁻"),
    )
    text = re.sub(r"√([\d.]+)", r"√(\1)", text)
    return eval(text.replace("×", "*").replace("−", "-").replace("²", "**2").replace("√", "sqrt"), {"sqrt": np.sqrt})
