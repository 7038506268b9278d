"""Watch linear models being trained. Importing this package loads no Qt."""

from linviz.api import Result, export, load, make_scene, run, save, show, surface
from linviz.core.base.errors import InputError
from linviz.core.base.settings import Hint
from linviz.core.losses import Loss
from linviz.core.metrics import Metric
from linviz.core.models import Model, Parameter
from linviz.core.objectives.base import Objective
from linviz.core.optimizers import Optimizer, Seen, Step
from linviz.core.penalties import Penalty
from linviz.core.surface.grid import Surface
from linviz.core.training.trace import Trace
from linviz.scene import Lesson, Run, Scene

__version__ = "0.2.0.dev0"

__all__ = [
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
    "Result",
    "Run",
    "Scene",
    "Seen",
    "Step",
    "Surface",
    "Trace",
    "export",
    "load",
    "make_scene",
    "run",
    "save",
    "show",
    "surface",
]
