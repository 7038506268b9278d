"""Panels that say how well a model does, and how well it would on other rows."""
