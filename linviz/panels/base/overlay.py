"""What every overlay provides."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from linviz.core.base.jobs import Job
from linviz.core.base.registry import Named
from linviz.engine.requests import Request
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.panel import Moment, Panel
from linviz.panels.drawing.shapes import Shape
from linviz.scene import Scene
from linviz.scene.exercise import Secret
from linviz.scene.view import OVERLAYS

if TYPE_CHECKING:
    from linviz.panels.feature.space import FeatureSpace
    from linviz.panels.model.space import ModelSpace


class Overlay(Named):
    """Something drawn over the two spaces that changes no run. Every method is optional.

    Its `title` goes in the Overlays menu with the docstring as its tip, and its `name` is what `--overlay` and scene
    files call it. Those of a lower rank are drawn first, and each hundred of ranks is a group in the menu.
    """

    family = OVERLAYS
    shortcut: ClassVar[str] = ""
    # Whether it has a switch of its own. One without says in `is_on` what turns it on.
    switched: ClassVar[bool] = True
    # The slots of the panels that it brings along, and of those that make room for them.
    brings: ClassVar[tuple[str, ...]] = ()
    displaces: ClassVar[tuple[str, ...]] = ()
    # Whether the spaces get one scale on both axes.
    equal_aspect: ClassVar[bool] = False
    # Whether it draws contours in place of the heatmap's own, once its data is there.
    replaces_contours: ClassVar[bool] = False
    # It is left out of a page that hides one of these.
    gives_away: ClassVar[tuple[Secret, ...]] = ()

    def applies(self, scene: Scene) -> bool:
        return True

    def is_on(self, scene: Scene) -> bool:
        return self.name in scene.view.overlays

    def needs(self, request: Request) -> Job[Any] | None:
        """What it wants computed on the worker: `request.job(...)`. Until that has a result, it draws nothing."""
        return None

    def data(self, panel: Panel) -> Any:
        """The result of `needs`. Only `model_legend` is called before that is there, and then gets None."""
        return panel.results.overlay_data.get(self.name)

    def model_still(self, space: "ModelSpace") -> Iterable[Shape]:
        """In model space, under the paths. It is kept until the surface, the optimum or `data` changes."""
        return ()

    def model_moving(self, space: "ModelSpace", moment: Moment) -> Iterable[Shape]:
        """In model space, over the paths."""
        return ()

    def model_legend(self, space: "ModelSpace") -> Sequence[Shape]:
        return ()

    def model_handle(self, space: "ModelSpace", touch: Touch) -> Handle | None:
        """Asked before model space's own gestures."""
        return None

    def feature_under(self, space: "FeatureSpace", moment: Moment) -> Iterable[Shape]:
        """In feature space, under the models."""
        return ()

    def feature_over(self, space: "FeatureSpace", moment: Moment) -> Iterable[Shape]:
        """In feature space, over the models and the points."""
        return ()

    def feature_handle(self, space: "FeatureSpace", touch: Touch) -> Handle | None:
        """Asked before feature space's own gestures."""
        return None
