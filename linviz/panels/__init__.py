"""From results and a step to shapes. Nothing here needs Qt; a painter puts the shapes on a screen or a page.

These names are all that a panel or an overlay of your own needs.
"""

from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment, Panel
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Area, Arrows, Label, Lines, Marker, Marks

__all__ = [
    "Area",
    "Arrows",
    "Axis",
    "Handle",
    "Label",
    "Lines",
    "Marker",
    "Marks",
    "Moment",
    "Overlay",
    "Panel",
    "Plot",
    "Touch",
    "xy",
]
