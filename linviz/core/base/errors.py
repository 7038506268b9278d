"""The errors that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message is plain text that names the cause and, if there is one, the remedy."""


class ChoiceNeeded(InputError):
    """A table that other columns or another way of reading may make usable. The window offers its preview for these."""
