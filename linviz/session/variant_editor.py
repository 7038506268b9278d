"""Gestures in one of the variants of a comparison."""

from collections.abc import Callable
from dataclasses import dataclass

from linviz.scene import Scene
from linviz.scene.variants import carried_back, variants
from linviz.session.session import Session


@dataclass(frozen=True)
class VariantEditor:
    """To a gesture it is the variant's own session. What the gesture does is done to the scene that they share."""

    session: Session
    # Among the scenes beside the first.
    position: int

    @property
    def scene(self) -> Scene:
        return variants(self.session.scene)[self.position]

    @property
    def step(self) -> int:
        return self.session.step

    def seek(self, step: int) -> None:
        self.session.seek(step)

    def edit(self, label: str, change: Callable[[Scene], Scene], gesture: object = None, own: bool = False) -> bool:
        def change_all(scene: Scene) -> Scene:
            variant = variants(scene)[self.position]
            return carried_back(scene, variant, change(variant))

        return self.session.edit(label, change_all, gesture, own)
