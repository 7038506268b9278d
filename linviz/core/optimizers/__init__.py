"""Optimizers: one class in one file each."""

from linviz.core.optimizers.base import OPTIMIZERS, Optimizer, Step
from linviz.core.optimizers.step_report import Seen

__all__ = ["OPTIMIZERS", "Optimizer", "Seen", "Step"]
