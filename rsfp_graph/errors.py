"""Failures that a user is told about in one message, with no traceback."""

from rsfp_loaders.errors import InputError

__all__ = ["InputError", "RsfpError"]


class RsfpError(RuntimeError):
    """A failure that is not the input's fault, such as a server that cannot start."""
