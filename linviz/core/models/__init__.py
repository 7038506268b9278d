"""Models: how parameters turn a row into a score. One class in one file each, or in one folder with its helpers."""

from linviz.core.models.base import MODELS, Model, Parameter

__all__ = ["MODELS", "Model", "Parameter"]
