"""How good a model is, in other terms than its loss: one class in one file each."""

from linviz.core.metrics.base import METRICS, Metric

__all__ = ["METRICS", "Metric"]
