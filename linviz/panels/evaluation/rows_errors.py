from linviz.panels.drawing.axes import Axis
from linviz.panels.evaluation.validation_curve import ValidationCurve


class RowsErrors(ValidationCurve):
    """Training and validation loss as the training rows get more."""

    name, title, rank = "rows-errors", "Loss against rows", 146
    overlay = "rows"

    def make_axes(self) -> tuple[Axis, Axis]:
        low, high = (1, 100) if self.curve is None else self.curve.values[[0, -1]]
        return Axis(low / 1.15, high * 1.15, "training rows", log=True), self.loss_axis()
