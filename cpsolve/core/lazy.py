"""Functions named by text, so that a solver's library loads only when a method needs it."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any


class Lazy:
    """`module:function` and its first arguments: plain data, which can go to another process."""

    def __init__(self, target: str, *arguments: Any) -> None:
        self.target, self.arguments = target, arguments

    def __call__(self, *arguments: Any) -> Any:
        return self.load()(*arguments)

    def load(self) -> Callable[..., Any]:
        """Import the function, and any `Lazy` among its arguments."""
        module, name = self.target.split(":")
        arguments = (it.load() if isinstance(it, Lazy) else it for it in self.arguments)
        return partial(getattr(import_module(module), name), *arguments)


def within(package: str) -> Callable[..., Lazy]:
    """A maker of `Lazy` functions whose modules are named relative to `package`."""
    return lambda target, *arguments: Lazy(f"{package}.{target}", *arguments)
