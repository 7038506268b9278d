"""Optimizers: one class in one file each."""

from linviz.core.optimizers.base import OPTIMIZERS, Optimizer, Step
from linviz.core.optimizers.working import Seen

OPTIMIZERS.discover(__name__)

__all__ = ["OPTIMIZERS", "Optimizer", "Seen", "Step"]
