from linviz.core.penalties.base import Mixture


class L1(Mixture):
    """Σ|w|: sets some weights to exactly zero."""

    name, title, rank = "l1", "L1 (lasso)", 2

    def mix(self) -> tuple[float, float]:
        return 1.0, 0.0
