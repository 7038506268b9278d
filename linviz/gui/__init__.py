"""The window."""

# First, so that a missing system library gives its sentence.
import linviz.render  # noqa: F401
