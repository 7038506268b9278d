"""Derivatives by central differences, for functions that come without their own."""

from collections.abc import Callable

import numpy as np

from linviz.core.base.arrays import Array

# The share of a parameter's size by which it is moved. About the cube root of float64's precision, which is best for a
# first derivative; a second one, which may be a difference of differences, takes more.
FIRST, SECOND = 6e-6, 1e-4


def derivatives(function: Callable[[Array], Array], point: Array, nudge: float = FIRST) -> Array:
    """The derivative by each coordinate, along the first axis. `function` takes many points at once, as rows."""
    steps = nudge * (1 + np.abs(point))
    rise = function(point + np.diag(steps)) - function(point - np.diag(steps))
    return np.asarray((rise.T / (2 * steps)).T)


def second_derivatives(gradient: Callable[[Array], Array], point: Array) -> Array:
    """The Hessian, from a gradient that takes one point at a time."""
    rough = derivatives(lambda points: np.array([gradient(each) for each in points]), point, SECOND)
    return (rough + rough.T) / 2
