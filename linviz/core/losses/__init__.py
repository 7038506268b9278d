"""Pointwise losses: one class in one file each."""

from linviz.core.losses.base import LOSSES, Loss

LOSSES.discover(__name__)

__all__ = ["LOSSES", "Loss"]
