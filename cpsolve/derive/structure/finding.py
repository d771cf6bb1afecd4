"""What every finding has."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal

from cpsolve.core.text import plural
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.rows import Row, Rows
from cpsolve.models.builder import Builder


@dataclass(frozen=True, eq=False)
class Finding:
    """Something that a model says without saying so. A subclass's fields are its parts."""

    kind: ClassVar[str]
    keeps: ClassVar[Literal["solutions", "optimum"]] = "solutions"
    needs_full_lp: ClassVar[bool] = False  # it helps little unless CP-SAT's LP has every row

    @property
    def sources(self) -> list[int]:
        """The constraints that say it."""
        return sorted({row.source for row in self.rows()})

    @property
    def usually_helps(self) -> bool:
        """Whether CP-SAT is mostly quicker for being told."""
        return True

    @property
    def moves(self) -> Collection[int]:
        """The variables that may change, on the way from any solution to one that it keeps."""
        return ()

    def rows(self) -> Iterable[Row]:
        """The rows that it was read from."""
        raise NotImplementedError

    def holds(self, model: Rows) -> bool:
        """Whether its rows prove it. This trusts nothing of the search that found it."""
        raise NotImplementedError

    def text(self, model: Rows) -> str:
        """It, in words."""
        raise NotImplementedError

    def add_to(self, builder: Builder) -> None:
        """State it, beside the constraints that it came from."""
        raise NotImplementedError

    def code(self, writer: Writer) -> list[str]:
        """Lines of Python that do as `add_to` does."""
        raise NotImplementedError

    def _they_say(self, claim: str) -> str:
        return f"these {plural(len(self.sources), 'constraint')} say that {claim}"
