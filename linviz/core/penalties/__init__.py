"""Penalties on the weights: one class in one file each."""

from linviz.core.penalties.base import PENALTIES, Penalty

PENALTIES.discover(__name__)

__all__ = ["PENALTIES", "Penalty"]
