"""Which of the data's variables feature space has on its axes."""

from collections.abc import Sequence
from typing import NamedTuple

from linviz.core.base.limits import MAX_CLASSES
from linviz.core.data.inputs import Feature
from linviz.core.data.table import Table


class Showing(NamedTuple):
    # What can be on an axis: the features; or, if several read the same column, the columns.
    variables: tuple[str, ...] = ()
    # One or two of them; or none, and then rows are placed by their predictions.
    axes: tuple[str, ...] = ()
    # A column of labels that gets a line for each.
    groups: str | None = None
    # Whether the variables are the columns.
    by_column: bool = False
    # Whether the axes are the features as the model gets them, all of them.
    direct: bool = False
    # Whether the axes are columns, so that points can be moved; and all that are read, so that they can be drawn.
    movable: bool = False
    drawable: bool = False

    @property
    def held(self) -> list[str]:
        """The variables that stay at their typical values."""
        return [name for name in self.variables if name not in (*self.axes, self.groups)]


def showing(features: Sequence[Feature], table: Table, chosen: Sequence[str], lines: bool) -> Showing:
    """`chosen` are the view's axes, if any. `lines` is whether a model can be drawn as one line."""
    names = tuple(feature.name for feature in features)
    read = [column for feature in features for column in feature.columns]
    columns = tuple(dict.fromkeys(read))
    by_column = len(columns) < len(read)
    variables = columns if by_column else names
    labelled = [name for name in variables if name in columns and (table[name].categorical or not table[name].numeric)]
    numbers = tuple(name for name in variables if name not in labelled)
    groupings = [name for name in labelled if lines and len(table[name].classes) <= MAX_CLASSES]
    if chosen and set(chosen) <= set(variables):
        axes = tuple(chosen)
    elif len(numbers) == 1 and groupings:
        axes = numbers
    else:
        axes = variables if len(variables) <= 2 else ()
    groups = next((name for name in groupings if name not in axes), None) if len(axes) == 1 else None
    movable = bool(axes) and set(axes) <= set(columns)
    direct = axes == names and not any(feature.labels for feature in features)
    return Showing(variables, axes, groups, by_column, direct, movable, movable and set(axes) == set(columns))
