"""The Python API, which `cpsolve` itself hands out."""

from importlib import import_module
from typing import Any

_MADE = ("Sweep", "bench", "export", "generate")


def __getattr__(name: str) -> Any:
    """Solving a board should not wait for all that draws a sweep."""
    if name in ("asking", "making", "given"):
        raise AttributeError(name)
    return getattr(import_module(f"cpsolve.api.{'making' if name in _MADE else 'asking'}"), name)
