"""An instance in one method's form, and what the method then says of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from cpsolve.core.errors import InputError, ReachError
from cpsolve.core.exact import Number
from cpsolve.core.legend import Graph, Legend
from cpsolve.core.types import Certificate
from cpsolve.core.values import as_whole
from cpsolve.models.data import Values
from cpsolve.models.model import Model

MOST_DRAWS = 1_000_000


class Search(NamedTuple):
    """What an engine tells of its search. None of it is checked, and no status rests on it."""

    bound: int | None = None  # on the model's objective
    relaxation: float | None = None  # the optimum of the model's LP
    statistics: Mapping[str, int] = {}  # such as branches, conflicts or states
    solver_time: float = 0.0  # CP-SAT's deterministic time, which is the same on every machine
    parameters: Mapping[str, Any] | None = None  # that its solver was really given
    size: dict[str, int] | None = None  # of what was searched, if that was settled only as it ran


class InModel(NamedTuple):
    """A solution in the terms of the model that found it."""

    values: Values  # of its variables
    objective: int | None  # which need not be the score; None if it is not in whole numbers
    denominator: int = 1  # of that objective, and of the search's bound


class Answer(NamedTuple):
    """What a method says, before the rules have looked at it. `Answer(None)` is out of time."""

    solution: Any
    certificate: Certificate | None = None
    claimed: Number | None = None  # the value that the method itself arrived at
    finished: bool = True  # whether it claims that nothing is better
    impossible: bool = False  # it claims that nothing is valid
    proved_for: Literal["rules", "model"] = "rules"  # what the certificate is about
    in_model: InModel | None = None  # if the method is derived from a model
    search: Search = Search()
    notes: Sequence[str] = ()
    confirmed_by: str | None = None  # the method that came to the same by another route
    found_by: str | None = None  # the method that beat the first one's answer with this

    @property
    def is_decided(self) -> bool:
        """Whether it claims an optimum, or that nothing is valid."""
        return self.impossible or (self.solution is not None and self.finished)

    def with_bound(self, bound: int | None) -> "Answer":
        """The same answer, with this bound on its model's objective."""
        return self._replace(search=self.search._replace(bound=bound))


IMPOSSIBLE = Answer(None, impossible=True)


def solution_of(answer: Answer | None) -> Any:
    """For the legend of a bitmask method, which always finishes and is never exported."""
    assert answer is not None
    assert answer.solution is not None
    return answer.solution


def _undescribed(answer: Answer | None) -> Legend:
    return Legend([], "not described", "this method does not describe its model")


def _trusted(answer: Answer) -> None:
    pass


def _unconfirmed(answer: Answer) -> Iterator[Answer]:
    return iter(())


class Draws(NamedTuple):
    """How many solutions to draw at random, and the seed."""

    size: int
    seed: int

    @classmethod
    def of(cls, size: Any, seed: Any) -> "Draws":
        """The draws that a user asks for. Raises `InputError` if they make no sense."""
        size, seed = as_whole(size), as_whole(seed)
        if type(size) is not int or not 0 <= size <= MOST_DRAWS:
            raise InputError(f"the number of samples is a whole number from 0 to {MOST_DRAWS:,}")
        if type(seed) is not int or seed < 0:
            raise InputError("a seed is a whole number, at least 0")
        return cls(size, seed)


def _undrawn(optimal: bool, draws: Draws) -> Iterator[Answer]:
    raise InputError("only the derived DP draws solutions")


def _unlisted(optimal: bool) -> Iterator[Answer]:
    raise InputError("this method finds one solution; cpsat, or a derived bitmask, lists them")


class Reformulation(NamedTuple):
    """One instance in one form. Solving, explaining and exporting all use this one value."""

    size: dict[str, int]  # such as {"variables": 9, "constraints": 14}
    solve: Callable[[float | None], Answer]  # takes the seconds that are left
    legend: Callable[[Answer | None], Legend] = _undescribed  # for `explain`, which builds it
    model: Model | None = None  # that it was derived from
    vet: Callable[[Answer], None] = _trusted  # raises `ReachError` if it was past the engine
    solutions: Callable[[bool], Iterator[Answer]] = _unlisted  # all, or the optimal ones
    sample: Callable[[bool, Draws], Iterator[Answer]] = _undrawn  # some of those, uniformly
    reconsider: Callable[[Answer], Iterator[Answer]] = _unconfirmed  # a count, by another route
    stronger: Model | None = None  # that model with checked findings, which keep its optimum

    def graph(self) -> Graph:
        """The graph whose optimum gives the answer. Raises `ReachError` if there is none."""
        legend = self.legend(None)
        if legend.graph is None or legend.graph.goal is None:
            raise ReachError(f"no plain graph has its answer: {legend.objective}")
        return legend.graph
