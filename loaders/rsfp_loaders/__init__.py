"""File formats in, typed tables out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rsfp_loaders.release import read_release
    from rsfp_loaders.tables import Known, Release, Source

__all__ = ["Known", "Release", "Source", "read_release"]


def __getattr__(name: str) -> Any:
    # The command line imports this package for its error type alone, and must start without polars.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "release" if name == "read_release" else "tables"
    return getattr(import_module(f"rsfp_loaders.{module}"), name)
