"""Optimizers: one class in one file each."""

from linviz.core.optimizers.base import OPTIMIZERS, Optimizer, Seen, Step

OPTIMIZERS.discover(__name__)

__all__ = ["OPTIMIZERS", "Optimizer", "Seen", "Step"]
