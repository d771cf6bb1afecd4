"""What the writers share: a header, names that every format can read, and the file they give."""

from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import NamedTuple

from cpsolve.models.answer import Reformulation
from cpsolve.models.families import for_export, identifier
from cpsolve.models.linear import Linear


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


def decided_by(built: Reformulation, variables: int) -> list[int] | None:
    """The variables that tell the model's solutions apart, unless all of so many do."""
    assert built.model is not None
    own = [decision.variable for decision in built.model.decisions.values()]
    if None in own or len(set(own)) == variables:
        return None
    return sorted({variable for variable in own if variable is not None})


def decision_lines(built: Reformulation, names: Sequence[str]) -> list[str]:
    """Comments that list those variables by these names, so that the file counts the same."""
    if (own := decided_by(built, len(names))) is None:
        return []
    lines = wrap(" ".join(names[variable] for variable in own), 88, break_long_words=False)
    return [f"Decisions: {line}".rstrip() for line in lines or [""]]


def linear_of(built: Reformulation) -> Linear:
    """The model's linear form, under names that every format can read."""
    assert built.model is not None
    linear = built.model.linear
    rows = [row._replace(family=identifier(row.family, "c")) for row in linear.rows]
    return linear._replace(variables=for_export(linear.variables), rows=rows)
