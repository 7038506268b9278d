"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message is plain text that names the cause and, if there is one, the remedy."""
