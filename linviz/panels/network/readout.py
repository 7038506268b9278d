from functools import cached_property

from linviz.panels.plots.readout import Readout
from linviz.scene import Scene


class NetworkReadout(Readout):
    """The diagram has the parameters, so this leaves them out and is narrower."""

    name, title, rank = "network-numbers", Readout.title, 899
    share = 1.6

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.layered

    @cached_property
    def _parameters(self) -> list[int]:
        return []

    def _unlisted_biases(self, step: int) -> list[tuple[str, str]]:
        return []
