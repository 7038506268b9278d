"""Watch linear models being trained. Importing this package loads no Qt."""

from linviz.api import Result, check, export, load, make_scene, run, save, show, surface, widget
from linviz.core.base.errors import InputError
from linviz.core.base.settings import Hint
from linviz.core.checking.check import Check
from linviz.core.losses import Loss
from linviz.core.metrics import Metric
from linviz.core.models import Model, Parameter
from linviz.core.objectives.base import Objective
from linviz.core.optimizers import Optimizer, Seen, Step
from linviz.core.optimizers.recording import Recording
from linviz.core.penalties import Penalty
from linviz.core.surface.grid import Surface
from linviz.core.training.trace import Trace
from linviz.scene import Lesson, Run, Scene

__version__ = "0.2.0.dev0"

__all__ = [
    "Check",
    "Hint",
    "InputError",
    "Lesson",
    "Loss",
    "Metric",
    "Model",
    "Objective",
    "Optimizer",
    "Parameter",
    "Penalty",
    "Recording",
    "Result",
    "Run",
    "Scene",
    "Seen",
    "Step",
    "Surface",
    "Trace",
    "check",
    "export",
    "load",
    "make_scene",
    "run",
    "save",
    "show",
    "surface",
    "widget",
]
