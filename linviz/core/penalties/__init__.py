"""Penalties on the weights: one class in one file each."""

from linviz.core.penalties.base import PENALTIES, Penalty

__all__ = ["PENALTIES", "Penalty"]
