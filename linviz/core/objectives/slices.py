"""A line or plane through model space, and where models lie on it."""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array, Indices

# Steps that decide the plane along a path.
PATH_POINTS = 120
# A direction that is smaller than this share of the whole way is rounding.
NOTHING = 1e-7


@dataclass(frozen=True, eq=False)
class Slice:
    """The models `origin + basis @ point`. On it, each coordinate of a model is its dot product with that column."""

    origin: Array
    # (parameters, 1 or 2), orthonormal.
    basis: Array
    # Of the same shape: takes any model to the point of the slice that stands for it.
    projector: Array
    # The parameters on the axes; None where the axes are mixtures of them.
    axes: Indices | None = None

    @classmethod
    def of_parameters(cls, axes: Indices, at: Array) -> "Slice":
        """The parameters `axes` vary, and the others are held at their values in `at`."""
        origin = at.copy()
        origin[axes] = 0
        basis = np.eye(len(at))[:, axes]
        return cls(origin, basis, basis, axes)

    @property
    def dimensions(self) -> int:
        return int(self.basis.shape[1])

    def theta(self, point: Array) -> Array:
        """The model at a point."""
        return self.origin + self.basis @ point[: self.dimensions]

    def thetas(self, points: Array) -> Array:
        """The models at many points, along the last axis."""
        return self.origin + points @ self.basis.T

    def components(self, gradients: Array) -> Array:
        """Derivatives by the parameters, along the last axis, as derivatives by the slice's coordinates."""
        return gradients @ self.basis if self.axes is None else gradients[..., self.axes]

    def points(self, thetas: Array) -> Array:
        """Where models, along the last axis, are drawn."""
        return self.moves(thetas - self.origin) if self.axes is None else thetas[..., self.axes]

    def moves(self, changes: Array) -> Array:
        """How far these changes of a model move its point."""
        return changes @ self.projector if self.axes is None else changes[..., self.axes]

    def resembles(self, other: "Slice") -> bool:
        """Whether its axes are the same, or nearly: the plane along a path turns a little with every edit."""
        return self.basis.shape == other.basis.shape and bool(((self.basis * other.basis).sum(axis=0) > 0.9).all())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Slice)
            and np.array_equal(self.origin, other.origin)
            and np.array_equal(self.basis, other.basis)
        )


def along_path(path: Array, goal: Array, free: Indices, ruler: Array, downhill: Array) -> Slice:
    """The plane through `path[0]` and `goal` that the path leaves least.

    A change δ of the free parameters counts as `|ruler @ δ|` long. With a ruler that follows J's curvature, what the
    projection leaves out is what changes J least, so the colour under the path stays close to its loss. `downhill` is
    the second direction where the path has none.
    """
    start = path[0, free]
    steps = np.unique(np.concatenate([np.geomspace(1, len(path), PATH_POINTS), np.linspace(1, len(path), 40)]).round())
    offsets = path[steps.astype(int) - 1][:, free] - start
    ruler = ruler / np.abs(ruler).max()
    plain = np.eye(len(free))
    candidates = [((goal[free] - start)[None], ruler), (offsets, ruler), (downhill[None], ruler)]
    # Where no direction matters to J, any will do.
    candidates += [(unit[None], plain) for unit in plain]
    directions: list[Array] = []
    for changes, measure in candidates:
        found = _main_departure(changes, directions, measure) if len(directions) < 2 else None
        directions += [] if found is None else [found]
    span = np.linalg.qr(np.column_stack(directions))[0]
    basis = np.zeros((len(goal), 2))
    basis[free] = _turned(span, goal[free])
    measured = ruler @ basis[free]
    lengths = np.abs(measured).max(axis=0) + 1e-300
    projector = np.zeros_like(basis)
    projector[free] = ruler.T @ np.linalg.pinv(measured / lengths).T / lengths
    return Slice(goal - basis @ (goal @ basis), basis, projector)


def _main_departure(changes: Array, directions: list[Array], ruler: Array) -> Array | None:
    """The direction in which these changes leave the line along the one in `directions`, or the start, if they do."""
    whole = np.abs(changes @ ruler.T).max()
    for direction in directions:
        measured = ruler @ direction
        changes = changes - np.outer(changes @ ruler.T @ measured / (measured @ measured), direction)
    left = changes @ ruler.T
    if not (np.isfinite(left).all() and np.abs(left).max() > NOTHING * whole):
        return None
    main: Array = np.linalg.svd(left / np.abs(left).max(), full_matrices=False)[0][:, 0] @ changes
    main = main / np.abs(main).max()
    return main if np.abs(ruler @ main).any() else None


def _turned(span: Array, goal: Array) -> Array:
    """Axes that depend on the plane and the goal alone, so that a start moved within it stays where it is put."""
    towards = goal @ span / (np.abs(goal).max() or 1.0)
    length = float(np.hypot(*towards))
    cosine, sine = towards / length if length > 0.2 else (1.0, 0.0)
    across, up = span @ (cosine, sine), span @ (-sine, cosine)
    return np.column_stack([across, up * np.sign(up[np.abs(up).argmax()])])
