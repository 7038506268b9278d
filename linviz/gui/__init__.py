"""The window."""

# First, so that a missing system library gives its sentence.
import linviz.views  # noqa: F401
