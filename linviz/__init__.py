"""Watch linear models being trained. Importing this package loads no Qt."""

from linviz.api import Result, export, load, make_scene, run, save, show, surface
from linviz.core.errors import InputError
from linviz.core.losses import Loss
from linviz.core.objective import Objective
from linviz.core.optimizers import Optimizer, Seen, Step
from linviz.core.settings import Hint
from linviz.core.surface import Surface
from linviz.core.trace import Trace
from linviz.scene import Lesson, Run, Scene

__version__ = "0.1.0.dev0"

__all__ = [
    "Hint",
    "InputError",
    "Lesson",
    "Loss",
    "Objective",
    "Optimizer",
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
