from linviz.core.penalties.base import Mixture


class L2(Mixture):
    """½Σw²: shrinks every weight."""

    name, title, rank = "l2", "L2 (ridge)", 1

    def mix(self) -> tuple[float, float]:
        return 0.0, 1.0
