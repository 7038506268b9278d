"""What every penalty provides."""

from abc import abstractmethod

from linviz.core.registry import Member, Registry

PENALTIES: Registry["Penalty"] = Registry("penalty")


class Penalty(Member):
    """R(w) = a·Σ|w| + b·½Σw²."""

    family = PENALTIES

    @abstractmethod
    def mix(self) -> tuple[float, float]:
        """The shares (a, b)."""
