"""What the writers share: a header, names that every format can read, and the file they give."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cpsolve.core.linear import Linear
from cpsolve.core.method import Reformulation


class Header(NamedTuple):
    """What an exported file says of itself, in parts from which each format takes what it needs."""

    instance: str  # the problem and the size
    model: str  # its name
    meaning: str  # how the file's optimum gives the answer
    naming: str = ""  # how its names tell their cells
    parameters: str = ""  # that we would solve it with
    counts: bool = False  # the answer is the number of its solutions, and not their optimum

    @property
    def title(self) -> str:
        """The first line of every format."""
        return f"{self.instance}, the {self.model} model"

    def over(self, denominator: int) -> "Header":
        """The header of a file whose objective is the model's times this, to make it whole."""
        if denominator == 1 or self.counts:
            return self
        return self._replace(meaning=f"The answer is the optimum divided by {denominator}.")

    def comments(self) -> list[str]:
        """Every part, as the lines of a comment."""
        return [self.title, f"{self.meaning} {self.naming}".rstrip(), self.parameters]


class Written(NamedTuple):
    """An exported file."""

    text: str
    warning: str | None = None  # why the format's usual readers may get another optimum


def commented(
    marker: str, header: Iterable[str], body: Iterable[str], warning: str | None = None
) -> Written:
    """The body under a header of comments, which carries the warning too."""
    comments = [*filter(None, header), *([f"Warning: {warning}."] if warning else [])]
    lines = [*(f"{marker} {line}" for line in comments), *body]
    return Written("\n".join(lines) + "\n", warning)


def identifier(name: str, otherwise: str) -> str:
    """The name in letters, digits and underscores, led by `otherwise` if it cannot start so."""
    cleaned = re.sub("[^A-Za-z0-9]+", "_", name).strip("_")[:80]
    # A reader of LP takes e1 for an exponent, and some take inf or nan for a number.
    if not re.match(r"(?i)(?!e[\de_]|e$|inf|nan)[a-z]", cleaned):
        return f"{otherwise}_{cleaned}".rstrip("_")
    return cleaned


def linear_of(built: Reformulation) -> Linear:
    """Each name is unique, and ends in digits after an underscore, which no keyword does."""
    assert built.model is not None
    linear, names = built.model.linear, dict[str, None]()
    for index, given in enumerate(linear.variables):
        name = identifier(given, "x")
        while name in names or not re.search(r"_\w*\d$", name):
            name += f"_{index}"
        names[name] = None
    rows = [row._replace(family=identifier(row.family, "c")) for row in linear.rows]
    return linear._replace(variables=list(names), rows=rows)
