"""How a scene is looked at. Nothing here changes a run."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field

from linviz.core.base.errors import InputError
from linviz.core.base.registry import Registry
from linviz.core.base.settings import Hint, Settings
from linviz.core.base.text import no_such
from linviz.scene.fields import AnyLoss


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def drawable(self) -> bool:
        """Whether both ranges rise, by enough that float64 can tell their pixels apart."""
        ranges = (self.left, self.right), (self.bottom, self.top)
        return all(1e-12 * max(abs(low), abs(high), 1e-280) < high - low < 1e300 for low, high in ranges)

    def joined(self, other: "Box") -> "Box":
        """The smallest that holds both."""
        return Box(
            min(self.left, other.left),
            max(self.right, other.right),
            min(self.bottom, other.bottom),
            max(self.top, other.top),
        )

    def squared(self) -> "Box":
        """With the shorter range widened to match the longer."""
        x, y = (self.left + self.right) / 2, (self.bottom + self.top) / 2
        half = max(self.right - self.left, self.top - self.bottom) / 2
        return Box(x - half, x + half, y - half, y + half)


def _drawable(box: Box) -> Box:
    if not box.drawable:
        raise InputError("A range must rise, by more than 10⁻¹² of its size.")
    return box


Range = Annotated[Box, AfterValidator(_drawable)]


# Their members are drawn, so they are defined with the panels. A scene needs only their names and when they apply.
PANELS: Registry[Any] = Registry("panel", "linviz.panels")
OVERLAYS: Registry[Any] = Registry("overlay", "linviz.panels.overlays")


def _switched(names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        known = [kind.name for kind in OVERLAYS if kind.switched]
        if name not in known:
            raise InputError(no_such("overlay", name, known))
    return tuple(sorted(set(names)))


def _slot(name: str) -> str:
    known = list(dict.fromkeys(kind.slot for kind in PANELS))
    if name not in known:
        raise InputError(no_such("panel", name, known))
    return name


Slot = Annotated[str, AfterValidator(_slot)]
Point = tuple[float, float]
MAX_EARLIER = 30


class View(Settings):
    # The visible ranges; None fits them to the scene.
    model_box: Range | None = None
    feature_box: Range | None = None
    # The parameters on model space's axes; None takes the free ones or, with more than two, the plane along the path.
    plane: tuple[str, str] | None = None
    others: Annotated[Literal["optimum", "step"], Hint("Others at", "Where the parameters off the plane are held.")] = (
        "optimum"
    )
    second_loss: Annotated[
        AnyLoss | None, Hint("Lay over", "Draw another loss's contours or regions over the surface.", unset="nothing")
    ] = None
    curve_axis: Annotated[
        Literal["steps", "epochs", "evaluations"], Hint("Curve by", "The learning curve's horizontal axis.")
    ] = "steps"
    curve_log: Annotated[bool, Hint("Log scale", "The learning curve's vertical axis.")] = True
    overlays: Annotated[tuple[str, ...], AfterValidator(_switched)] = ()
    # The spaces that the window shows in three dimensions, and the azimuth and elevation, in degrees, of the eye.
    solid: tuple[Literal["model", "feature"], ...] = ()
    eye: tuple[float, Annotated[float, Field(ge=0, le=89)]] = (305.0, 30.0)
    height: Annotated[
        Literal["score", "probability"], Hint("3D shows", "The height of a classifier's sheet in three dimensions.")
    ] = "score"
    # The panels that this page shows; none leaves the choice to linviz. And the one, if any, that is enlarged.
    panels: tuple[Slot, ...] = ()
    alone: Slot | None = None
    # The one or two features or columns on feature space's axes; none leaves that to linviz.
    axes: Annotated[
        tuple[str, ...], AfterValidator(lambda names: tuple(dict.fromkeys(names))), Field(max_length=2)
    ] = ()
    # The point of feature space whose dot product with the weights is shown.
    probe: Point | None = None
    # The chord's ends on the plane; None runs it from the start to the optimum.
    chord: tuple[Point, Point] | None = None
    # The seeds of a generated data set's earlier samples, whose fits stay faintly on screen.
    earlier: Annotated[tuple[Annotated[int, Field(ge=0, lt=2**32)], ...], Field(max_length=MAX_EARLIER)] = ()
    # Whether what the exercise hides is shown all the same. It is not saved, so that a handout cannot open so.
    revealed: Annotated[bool, Field(exclude=True)] = False
    # The run that the controls edit and the details describe.
    run: int = 0
