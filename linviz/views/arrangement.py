"""Which panels a scene has, and where they go."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from linviz.scene import Scene
from linviz.views.heatmap import Heatmap
from linviz.views.learning_curve import LearningCurve
from linviz.views.loss_curve import LossCurve
from linviz.views.many_features import Predictions, Scores
from linviz.views.one_feature import OneFeature
from linviz.views.panel import Panel
from linviz.views.readout import Readout
from linviz.views.side_plots import ChordPlot, LambdaErrors, LambdaWeights, LossShape
from linviz.views.two_features import ColourField, Regions
from linviz.views.weights import Weights

GAP = 10
_LARGE = ("model", "feature")
# How wide a panel is beside the others of its row, if not 1.
_SHARES = {"model": 1.1, "numbers": 2.05, "weights": 1.25, "loss": 1.5}
# By whether the model classifies; then for one, two and more features.
_FEATURE_SPACES: dict[bool, tuple[type[Panel], ...]] = {
    False: (OneFeature, ColourField, Predictions),
    True: (OneFeature, Regions, Scores),
}


def panel_kinds(scene: Scene) -> list[type[Panel]]:
    overlays = scene.view.overlays
    kinds: list[type[Panel]] = [Heatmap if len(scene.free_names) > 1 else LossCurve]
    if scene.formula is None:
        kinds.append(_FEATURE_SPACES[scene.classifies][min(len(scene.features), 3) - 1])
        kinds += [LossShape] if "loss-shape" in overlays else []
        kinds += [LambdaWeights, LambdaErrors] if "lambda" in overlays else []
    kinds += [ChordPlot] if "chord" in overlays else []
    # The plots against λ take the place of those about one run.
    if LambdaWeights not in kinds:
        kinds += [LearningCurve, *([Weights] if len(scene.free_names) > 2 and len(kinds) == 2 else [])]
    return [*kinds, Readout]


def usual_kinds(scene: Scene) -> list[type[Panel]]:
    """Those that are shown unless panels are asked for by name. Without steps, a learning curve is one dot."""
    moves = scene.steps and any(run.optimizer.planned() != 0 for run in scene.runs)
    return [kind for kind in panel_kinds(scene) if kind is not LearningCurve or moves]


def arrange(kinds: Sequence[type[Panel]], rect: QRectF, runs: int) -> dict[type[Panel], QRectF]:
    """The two spaces side by side over a row of small panels; a lone space beside a column of them."""
    large, small = [k for k in kinds if k.name in _LARGE], [k for k in kinds if k.name not in _LARGE]
    table = 118 + 20 * runs
    if len(large) == 1 and small and small != [Readout] and rect.width() > rect.height():
        left, right = _split(rect, [1.45, 1], across=True)
        heights = [
            table + 30 if kind is Readout else (rect.height() - table - 30) / max(len(small) - 1, 1) for kind in small
        ]
        return {large[0]: left, **dict(zip(small, _split(right, heights, across=False), strict=True))}
    rows = [row for row in (large, small[:-3], small[-3:]) if row]
    if len(rows) == 3 and len(small) == 4:
        rows = [large, small[:2], small[2:]]
    lower = min(max(0.3 * rect.height(), table + 20), 0.42 * rect.height()) if len(rows) < 3 else 0.25 * rect.height()
    if small == [Readout]:
        lower = min(lower, table - 8)
    heights = [rect.height() - lower * (len(rows) - 1) if row is large else lower for row in rows]
    places: dict[type[Panel], QRectF] = {}
    for row, strip in zip(rows, _split(rect, heights, across=False), strict=True):
        widths = [_SHARES.get(kind.name, 1.0) for kind in row]
        if len(row) == 2 and Readout in row:
            widths = [max(1.0, 480 / max(rect.width() - 440, 200)) if kind is Readout else 1.1 for kind in row]
        if row == [Readout] and large:
            # Across the whole width, a run's name would be far from its numbers.
            strip.setWidth(min(strip.width(), max(strip.width() / 2, 520)))
        places |= zip(row, _split(strip, widths, across=True), strict=True)
    return places


def _split(rect: QRectF, shares: Sequence[float], across: bool) -> list[QRectF]:
    unit = ((rect.width() if across else rect.height()) - GAP * (len(shares) - 1)) / sum(shares)
    parts, at = [], rect.left() if across else rect.top()
    for share in shares:
        size = round(unit * share)
        parts.append(
            QRectF(at, rect.top(), size, rect.height()) if across else QRectF(rect.left(), at, rect.width(), size)
        )
        at += size + GAP
    return parts
