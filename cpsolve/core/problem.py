"""Everything that the commands need to know about a problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cpsolve.core.count import Count
from cpsolve.core.errors import InputError
from cpsolve.core.format import Format
from cpsolve.core.grid import Board, Solution
from cpsolve.core.method import Certificate, Method
from cpsolve.core.picture import Link, Picture
from cpsolve.core.testing import Family, Judge, Mistake
from cpsolve.core.text import listing, quoted


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    name: str
    statement: str
    format: Format
    example: Sequence[str]
    score: Callable[[Board, Solution], int]  # raises RuleError
    bound: Callable[[Board, Certificate], int]  # raises RuleError
    draw: Callable[[Board, Solution], list[str]]
    picture: Callable[[Board, Solution, Certificate | None], Picture]
    methods: Sequence[Method]
    judge: Judge
    families: Callable[[], Sequence[Family]]  # the first is "random"
    mistakes: Callable[[], Sequence[Mistake]]
    simpler: Callable[[int], Sequence[int]]  # what a cell's value may shrink to, simplest first
    blank: int = 0  # the value of a cell that offers nothing
    mark: str = "O"  # how `draw` shows a true cell of the solution
    preferred: Sequence[str] = ("flow",)  # the default is the first that reaches the board
    referees: Sequence[Method] = ()  # in place of those, for an answer to judge others by
    aliases: Sequence[str] = ()
    finding: Callable[[Board], Link] | None = None  # which models a board allows, if that varies
    definition: str = ""  # what tells it from another problem of the same name
    counters: Callable[[Count], Sequence[Method]] | None = None
    count: Count | None = None  # the question, if it asks how many and not what is best
    counted: "Problem | None" = None  # then, the problem whose placements are counted

    def __repr__(self) -> str:
        return f"<Problem {self.name}>"

    @property
    def modelled(self) -> "Problem":
        """The problem whose models there are to explain or export."""
        return self.counted or self

    def counting(self, count: Count) -> "Problem":
        """The same boards with another question, so that every command can serve it."""
        base = self.modelled
        if base.counters is None:
            raise InputError(f"{self.name} has no placements to count")
        methods = base.counters(count)
        return replace(
            base,
            statement=f"Count {count}, under the rules of: {base.statement}",
            methods=methods,
            preferred=(methods[0].name,),
            referees=(),
            mistakes=tuple,
            count=count,
            counted=base,
        )

    def method(self, name: str) -> Method:
        for method in self.methods:
            if method.name == name:
                return method
        known = listing(method.name for method in self.methods)
        raise InputError(f"{self.name} has no method {quoted(str(name))}; it has {known}")

    @property
    def defaults(self) -> list[Method]:
        return list(map(self.method, self.preferred))
