"""Pointwise losses: one class in one file each."""

from linviz.core.losses.base import LOSSES, Loss

__all__ = ["LOSSES", "Loss"]
