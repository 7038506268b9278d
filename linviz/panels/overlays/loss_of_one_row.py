from linviz.panels.base.overlay import Overlay
from linviz.scene import Scene


class LossOfOneRow(Overlay):
    """The loss over residual or margin, beside its rivals."""

    name, title, rank = "loss-shape", "Loss of One Row", 204
    shortcut = "L"
    brings = ("loss",)
    displaces = ("weights",)

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None and not scene.many
