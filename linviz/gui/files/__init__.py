"""The window's commands for files."""
