from linviz.core.losses.squared import Squared


class LeastSquares(Squared):
    """(z − t)² with t = ±1: regression on the class labels."""

    name, title, rank = "least-squares", "Least squares on ±1", 102
    targets = "classes"

    def latex(self) -> str:
        return super().latex().replace("y_i", "t_i")
