"""Keeps a command from paying for what it will not use."""

import atexit
import gc
import sys
from importlib import import_module

_OPTIONAL_TO_DRIVER = ("numpy", "pandas", "pyarrow")


def collect_seldom() -> None:
    """Imports and replies make many objects and little garbage, and a sweep at exit is of no use."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def import_plain_driver() -> None:
    """For commands that send only plain values. The driver imports these wherever they are installed."""
    hidden = [name for name in _OPTIONAL_TO_DRIVER if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]
