"""What every panel provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from linviz.core.base.registry import Named, Registry
from linviz.core.training.trace import Trace
from linviz.engine import Results
from linviz.panels.base.handles import BoxField, Handle, Pointer, Touch
from linviz.panels.drawing.axes import Axes
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Text
from linviz.panels.drawing.theme import Theme
from linviz.scene import Scene, view
from linviz.scene.controls import Control
from linviz.scene.exercise import Secret

if TYPE_CHECKING:
    from linviz.panels.base.overlay import Overlay

PANELS: Registry["Panel"] = view.PANELS

# The height of a line of text.
LINE = 20


@dataclass(frozen=True, eq=False)
class Moment:
    step: int = 0
    pointer: Pointer = field(default_factory=Pointer)
    # The controls that whoever is looking cannot use.
    locked: Collection[Control] = ()
    # Whether anyone can click; an export has no buttons.
    live: bool = False


class Layer(NamedTuple):
    # Everything that it depends on, besides the theme, the size and the layers below. Arrays count by identity.
    depends_on: tuple[Any, ...]
    draw: Callable[[], Iterable[Drawing]]


def same_inputs(first: Any, second: Any) -> bool:
    """Equality of what two layers depend on, except that an array equals only itself."""
    if first is second:
        return True
    if isinstance(first, tuple | list) and isinstance(second, tuple | list):
        return len(first) == len(second) and all(map(same_inputs, first, second))
    return not isinstance(first, np.ndarray) and not isinstance(second, np.ndarray) and bool(first == second)


class Panel(Named, ABC):
    """One picture of one `Results`. It is cheap to make; a painter keeps the layers that have not changed."""

    family = PANELS
    # Where it goes, and what `--panel` calls it; by default its name. Of those that apply, the lowest rank gets it.
    slot: ClassVar[str]
    # Whether it is one of the spaces in the top row; and how wide it is beside the others of its row.
    large: ClassVar[bool] = False
    share: ClassVar[float] = 1.0
    # Whether it is there only when it is named or an overlay brings it along; and whether it draws that overlay's data.
    on_request: ClassVar[bool] = False
    needs_overlay: ClassVar[bool] = False
    # For one on request: its key, the slots that make room for it, and whether its row must be tall.
    shortcut: ClassVar[str] = ""
    displaces: ClassVar[tuple[str, ...]] = ()
    roomy: ClassVar[bool] = False
    # Whether it needs a painter that can draw meshes.
    solid: ClassVar[bool] = False
    # It is left out of a page that hides one of these.
    gives_away: ClassVar[tuple[Secret, ...]] = ()
    # The view's range that scrolling and the keys move.
    box_field: ClassVar[BoxField | None] = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" in vars(cls) and not hasattr(cls, "slot"):
            cls.slot = cls.name

    def __init__(self, results: Results, theme: Theme, rect: Rect, measure: TextMeasure) -> None:
        self.results = results
        self.scene = results.scene
        self.problem = results.problem
        self.theme = theme
        self.rect = rect
        self.measure = measure
        # In a comparison, the same panel of every variant.
        self.peers: Sequence[Panel] = ()

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return True

    @classmethod
    def worth_showing(cls, scene: Scene) -> bool:
        """Whether it takes up room without being asked for by name."""
        return True

    @classmethod
    def holds_an_answer(cls, scene: Scene) -> bool:
        """Whether it shows something that the user has asked for, and so makes room for no other."""
        return False

    @classmethod
    def reads_surface(cls, scene: Scene) -> bool:
        """If no panel on a page does, `results.heatmap` is not computed."""
        return cls.slot == "model" or not cls.built_in()

    @classmethod
    def height_needed(cls, runs: int) -> float | None:
        """For a panel that needs so much and no more, as a table does."""
        return None

    @property
    def place_key(self) -> tuple[str, str]:
        """What a painter keeps its layers under. A comparison has a slot once for each variant."""
        return self.slot, f"{self.rect.left} {self.rect.top}"

    def layers(self) -> list[Layer]:
        """What does not depend on the step, from the bottom up."""
        return []

    def chunks(self, step: int) -> int:
        """How many chunks of history lie behind `step`. Each is painted onto the top layer once."""
        return 0

    def draw_settled(self, chunk: int) -> Iterable[Drawing]:
        """One chunk of history."""
        return ()

    @abstractmethod
    def draw_moving(self, moment: Moment) -> Iterable[Drawing]:
        """What is painted anew for every step and every move of the pointer."""

    def draw(self, moment: Moment) -> Iterator[Drawing]:
        """The whole picture, from the bottom up."""
        for layer in self.layers():
            yield from layer.draw()
        for chunk in range(self.chunks(moment.step)):
            yield from self.draw_settled(chunk)
        yield from self.draw_moving(moment)

    def seen_from(self, moment: Moment) -> Moment:
        """In a comparison, a model under the pointer is one variant's, and means nothing in the others."""
        pointer = moment.pointer
        if pointer.ghost is None or pointer.owner is None or pointer.owner is self.results:
            return moment
        return replace(moment, pointer=Pointer())

    @cached_property
    def overlays(self) -> list["Overlay"]:
        return self.scene.active_overlays

    @cached_property
    def ready_overlays(self) -> list["Overlay"]:
        """Without those whose job has not come up with anything yet."""
        return [overlay for overlay in self.overlays if self.results.overlay_data.get(overlay.name, ()) is not None]

    @property
    def touchable(self) -> Axes | None:
        """Where the pointer can do something, and in which units."""
        return None

    def handle(self, touch: Touch) -> Handle | None:
        return None

    def shown_runs(self) -> Iterator[tuple[Trace, str]]:
        """Each visible run's trace and colour, the selected one last."""
        for index in self.results.shown:
            yield self.results.traces[index], self.theme.runs[self.scene.runs[index].colour]

    @property
    def colour(self) -> str:
        """The selected run's."""
        return self.theme.runs[self.scene.run.colour]

    def heading(self, title: str, subtitle: str) -> list[Text]:
        line = Rect(self.rect.left + 4, self.rect.top, self.rect.width - 8, LINE + 4)
        taken = self.measure.width(title, 15, bold=True) + 10
        rest = Rect(line.left + taken, line.top + 2, line.width - taken, line.height - 2)
        return [Text(line, title, self.theme.ink, 15, bold=True), Text(rest, subtitle, self.theme.muted, 12)]
