"""The dock: forms made from settings."""
