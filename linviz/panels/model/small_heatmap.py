from linviz.panels.model.heatmap import Heatmap
from linviz.scene import Scene


class SmallHeatmap(Heatmap):
    """Beside a network's diagram there is no room for it, so it stands in the lower row."""

    name, title, rank = "small-heatmap", Heatmap.title, 2
    large = False
    roomy = True
    share = 1.5

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return super().applies(scene) and scene.layered and scene.view.alone != cls.slot
