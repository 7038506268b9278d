"""Typed formulas: parsed against an allow-list into a list of operations, which can be differentiated exactly.

Python's parser supplies the syntax tree. Nothing in a formula is ever compiled or run as Python.
"""

import ast
import math
import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_FORMULA_LENGTH
from linviz.core.base.text import listing, no_such

# Each function, and its derivative in terms of its argument u and its own value f.
FUNCTIONS: dict[str, tuple[np.ufunc, str]] = {
    "exp": (np.exp, "f"),
    "log": (np.log, "1/u"),
    "ln": (np.log, "1/u"),
    "sqrt": (np.sqrt, "0.5/f"),
    "abs": (np.absolute, "sign(u)"),
    "sign": (np.sign, "0"),
    "sin": (np.sin, "cos(u)"),
    "cos": (np.cos, "-sin(u)"),
    "tan": (np.tan, "1 + f*f"),
    "tanh": (np.tanh, "1 - f*f"),
    "atan": (np.arctan, "1/(1 + u*u)"),
}
CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
# Each operator, and its derivatives by its left side u and its right side v.
_OPERATORS: dict[type, tuple[np.ufunc, str, str]] = {
    ast.Add: (np.add, "1", "1"),
    ast.Sub: (np.subtract, "1", "-1"),
    ast.Mult: (np.multiply, "v", "u"),
    ast.Div: (np.divide, "1/v", "-f/v"),
    ast.Pow: (np.power, "v * u**(v - 1)", "f * log(u)"),
}
_PARTIALS = {
    function: [ast.parse(str(rule), mode="eval").body for rule in rules]
    for function, *rules in (*FUNCTIONS.values(), *_OPERATORS.values())
}
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "²": "**2", "³": "**3", "\n": " "})
# A number straight before a name or a bracket, as in 2x.
_COEFFICIENT = re.compile(r"(?<![\w.])((?>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))\s*(?=[^\W\d]|\()")

# A constant, a variable's name, or a function with the positions of its arguments.
Node = float | str | tuple[np.ufunc, tuple[int, ...]]


def parse(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(_COEFFICIENT.sub(r"\1*", text.translate(_SPELLINGS)).strip(), mode="eval").body


class Expression:
    """A formula as nodes in the order of evaluation. Equal nodes are shared, so derivatives stay small."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            raise InputError(f"The formula is longer than {MAX_FORMULA_LENGTH} characters, which is the limit.")
        self._nodes: list[Node] = []
        self._positions: dict[Node, int] = {}
        try:
            self.root = self._build(parse(text), {})
        except (SyntaxError, RecursionError, OverflowError, UnicodeError, MemoryError):
            raise InputError(f"“{text}” is not a complete formula. An example: 2*x^2 + x + 1") from None
        names = [node for node in self._nodes if isinstance(node, str)]
        self.variables = tuple(sorted(names, key=lambda name: (name == "b", name)))

    def derivative(self, node: int, variable: str) -> int:
        zero = self._add(0.0)
        slopes = {self._add(variable): self._add(1.0)}
        for position in self._needed([node]):
            content = self._nodes[position]
            if isinstance(content, tuple):
                function, arguments = content
                names = {"f": position, **dict(zip("uv", arguments, strict=False))}
                slopes[position] = zero
                for argument, rule in zip(arguments, _PARTIALS[function], strict=True):
                    if slopes.get(argument, zero) != zero:
                        term = self._simplified(np.multiply, self._build(rule, names), slopes[argument])
                        slopes[position] = self._simplified(np.add, slopes[position], term)
        return slopes.get(node, zero)

    def is_constant(self, node: int) -> bool:
        return isinstance(self._nodes[node], float)

    @property
    def has_corners(self) -> bool:
        return any(isinstance(node, tuple) and node[0] in (np.absolute, np.sign) for node in self._nodes)

    def evaluator(self, nodes: Sequence[int]) -> Callable[[Sequence[Any]], list[Any]]:
        """A function from the variables' values (numbers or arrays) to the values of `nodes`."""
        start = [node if isinstance(node, float) else None for node in self._nodes]
        slots = [self._positions[name] for name in self.variables]
        plan = [(at, *node) for at in self._needed(nodes) if isinstance(node := self._nodes[at], tuple)]

        def evaluate(variables: Sequence[Any]) -> list[Any]:
            values: list[Any] = start.copy()
            for slot, value in zip(slots, variables, strict=True):
                values[slot] = value
            with np.errstate(all="ignore"):
                for at, function, arguments in plan:
                    values[at] = function(*[values[argument] for argument in arguments])
            return [values[node] for node in nodes]

        return evaluate

    def _needed(self, nodes: Sequence[int]) -> list[int]:
        needed = set(nodes)
        for position in range(max(nodes), -1, -1):
            if position in needed and isinstance(node := self._nodes[position], tuple):
                needed.update(node[1])
        return sorted(needed)

    def _build(self, tree: ast.expr, names: dict[str, int]) -> int:
        # A derivative's rule (which has `names`) is simplified; what the user typed is kept as typed.
        apply = self._simplified if names else self._apply
        match tree:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                return self._add(float(value))
            case ast.Name(id=name) if name not in FUNCTIONS:
                return names[name] if name in names else self._add(CONSTANTS.get(name, name))
            case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign, operand=operand):
                factor = self._add(-1.0 if isinstance(sign, ast.USub) else 1.0)
                return apply(np.multiply, factor, self._build(operand, names))
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
                return apply(_OPERATORS[type(operator)][0], self._build(left, names), self._build(right, names))
            case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
                if name not in FUNCTIONS:
                    raise InputError(no_such("function", name, FUNCTIONS))
                return apply(FUNCTIONS[name][0], self._build(argument, names))
        allowed = f"numbers, + - * / ^, brackets and the functions {listing(FUNCTIONS)}"
        raise InputError(f"A formula cannot hold “{ast.unparse(tree):.40}”; it may use {allowed}.")

    def _simplified(self, function: np.ufunc, *arguments: int) -> int:
        neutral = 0.0 if function is np.add else 1.0 if function is np.multiply else None
        contents = [self._nodes[argument] for argument in arguments]
        if function is np.multiply and 0.0 in contents:
            return self._add(0.0)
        if function is np.power and contents[1] in (0.0, 1.0):
            return arguments[0] if contents[1] else self._add(1.0)
        if neutral in contents:
            return arguments[1 - contents.index(neutral)]
        return self._apply(function, *arguments)

    def _apply(self, function: np.ufunc, *arguments: int) -> int:
        contents = [self._nodes[argument] for argument in arguments]
        if all(isinstance(content, float) for content in contents):
            with np.errstate(all="ignore"):
                return self._add(float(function(*contents)))
        return self._add((function, arguments))

    def _add(self, node: Node) -> int:
        if node not in self._positions:
            self._positions[node] = len(self._nodes)
            self._nodes.append(node)
        return self._positions[node]
