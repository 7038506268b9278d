"""The letters that a course writes on its blackboard."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from linviz.core.base.text import subscript

NotationName = Literal["w", "w-alpha", "theta"]
ClassCoding = Literal["-1/1", "0/1"]

_WEIGHT = re.compile(r"w(\d+)")
_ALIAS = re.compile(r"(?:theta|θ)_?(\d+)")
# RMSProp's α makes way for the learning rate's.
_WITH_ALPHA = str.maketrans("ηα", "αρ")


class Notation(NamedTuple):
    """It changes how things are shown. Options, scene files and the JSON always say w1, b and eta."""

    # Whether the weights are θ₁, θ₂, … and the bias is θ₀.
    theta: bool = False
    # Whether the learning rate is α.
    alpha: bool = False

    def symbols(self, names: Sequence[str]) -> list[str]:
        """For all of a model's parameters: w₁, w₂, b; or w and b; or θ₁, θ₂, θ₀."""
        if self._renames(names):
            return [f"θ{subscript(_index(name))}" for name in names]
        if tuple(names) == ("w1", "b"):
            return ["w", "b"]
        return [_symbol(name) for name in names]

    def latex(self, names: Sequence[str]) -> list[str]:
        if self._renames(names):
            return [rf"\theta_{{{_index(name)}}}" for name in names]
        if tuple(names) == ("w1", "b"):
            return ["w", "b"]
        return [re.sub(r"(\d[\d,]*)$", r"_{\1}", re.sub(r"[^A-Za-z\d,]", "", _paired(name))) for name in names]

    def order(self, names: Sequence[str]) -> list[int]:
        """The parameters' positions as they are listed: θ₀ comes first, and b last."""
        positions = list(range(len(names)))
        return sorted(positions, key=lambda at: _index(names[at])) if self._renames(names) else positions

    def spelled(self, text: str) -> str:
        """Text of linviz's own, which calls the learning rate η."""
        return text.translate(_WITH_ALPHA) if self.alpha else text

    def _renames(self, names: Sequence[str]) -> bool:
        return self.theta and "w1" in names and all(name == "b" or _WEIGHT.fullmatch(name) for name in names)


NOTATIONS: dict[NotationName, Notation] = {
    "w": Notation(),
    "w-alpha": Notation(alpha=True),
    "theta": Notation(theta=True, alpha=True),
}


def parameter_called(typed: str, names: Sequence[str]) -> str:
    """The name that a user means by `w` for the only weight, or by `theta0`, `theta1` and so on."""
    if typed in names or "w1" not in names:
        return typed
    if alias := _ALIAS.fullmatch(typed):
        return f"w{alias[1]}" if int(alias[1]) else "b"
    return "w1" if typed == "w" and "w2" not in names else typed


@lru_cache(maxsize=4096)
def _symbol(name: str) -> str:
    return re.sub(r"\d", lambda digit: subscript(int(digit[0])), _paired(name))


def _paired(name: str) -> str:
    """w1_2 is w₁,₂."""
    return re.sub(r"(?<=\d)_(?=\d)", ",", name)


def _index(name: str) -> int:
    return 0 if name == "b" else int(name[1:])
