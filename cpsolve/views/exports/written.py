"""What every writer returns."""

from collections.abc import Iterable
from typing import NamedTuple


class Header(NamedTuple):
    title: str
    meaning: str  # how the file's optimum gives the answer
    parameters: str = ""  # that we would solve it with


class Written(NamedTuple):
    text: str
    warning: str | None = None  # why the format's usual readers may get another optimum


def commented(
    marker: str, header: Iterable[str], body: Iterable[str], warning: str | None = None
) -> Written:
    """The body under a header of comments, which carries the warning too."""
    comments = [*filter(None, header), *([f"Warning: {warning}."] if warning else [])]
    lines = [*(f"{marker} {line}" for line in comments), *body]
    return Written("\n".join(lines) + "\n", warning)
