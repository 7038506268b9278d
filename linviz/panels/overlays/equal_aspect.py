from linviz.panels.base.overlay import Overlay
from linviz.scene import Scene


class EqualAspect(Overlay):
    """Right angles look right."""

    name, title, rank = "equal-aspect", "Equal Aspect", 107
    shortcut = "A"
    equal_aspect = True

    def applies(self, scene: Scene) -> bool:
        return scene.dimensions > 1 or len(scene.showing.axes) == 2
