"""The error that bad input raises."""


class InputError(ValueError):
    """Bad input or usage. The message names the file, line and cause, and is shown as it is."""
