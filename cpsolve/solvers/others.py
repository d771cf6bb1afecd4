"""Other people's solvers, through CPMpy; and the model counter Ganak, through its clauses."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

import cpmpy as cp
from cpmpy.solvers.solver_interface import ExitStatus

from cpsolve.core import activity
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.text import shorten
from cpsolve.models import evaluate
from cpsolve.models.answer import IMPOSSIBLE, Answer
from cpsolve.models.constraints import complement
from cpsolve.models.data import Constraint, ModelData, Sum
from cpsolve.solvers.to_cpmpy import Expression, Translation

_AS_CLAUSES = "rc2"  # CPMpy's MaxSAT interface keeps the clauses that it makes
_MOST_ONE_HOT = 64  # values of a decision; one with more is counted by its bits
_LEAST_SECONDS = 0.01
_SHARE = 0.9  # of the time. Some overrun it, and one that is killed loses its best solution
_UNSOLVED = {ExitStatus.UNSATISFIABLE: IMPOSSIBLE, ExitStatus.UNKNOWN: Answer(None)}


def version_of(name: str) -> str:
    """That of a solver. If it is not installed, raises `ReachError` with how to get it."""
    solver = cp.SolverLookup.lookup(name)
    if not solver.supported():
        raise ReachError(
            f"it is not installed; `pip install 'cpmpy[{name.partition(':')[0]}]'` gets it"
        )
    return str(solver.version())


class Solver:
    """One model in one solver."""

    def __init__(self, name: str, data: ModelData, goal: Sum, largest: int) -> None:
        """Translate it, to seek the most of `goal`. Raises `ReachError` for what it cannot take."""
        self._name, self._data, self._translation = name, data, Translation(data, largest)
        translation = self._translation
        parts = [translation.constraint(index) for index in range(len(data.constraints))]
        self._objective = translation.objective(goal)
        with _declining("that name"):
            self._solver = cp.SolverLookup.get(name)
        try:
            with _declining("the model"):
                self._solver.add([*translation.definitions, *chain(*parts)])
        except ReachError:  # one at a time is far slower, but tells which
            for index, own in enumerate(parts):
                with _declining(data.constraint_name(index)):
                    cp.SolverLookup.get(name).add(own)
            raise
        with _declining("an objective"):
            if self._objective is not None:
                self._solver.maximize(self._objective)
            elif name == _AS_CLAUSES:  # which insists on one
                self._solver.maximize(cp.boolvar())

    def best(self, seconds: float | None) -> Answer:
        """Its best solution. Raises `ReachError` if that breaks the model."""
        with _declining("the model"):
            try:
                self._solver.solve(time_limit=seconds and max(_SHARE * seconds, _LEAST_SECONDS))
            except TypeError:  # for RC2, CPMpy works out the objective even with no solution
                if self._solver.status().exitstatus not in _UNSOLVED:
                    raise
        if (status := self._solver.status().exitstatus) in _UNSOLVED:
            return _UNSOLVED[status]
        values = self._translation.values()
        if broken := evaluate.violation(self._data, values):
            raise ReachError(f"what {self._name} gives is no solution: {broken}")
        return Answer(values, finished=status == ExitStatus.OPTIMAL or self._objective is None)

    def count_by_listing(self, decisions: Sequence[Sum], seconds: float | None) -> int:
        """Find a solution, forbid its decisions, and so on. Raises `Overtime` past the seconds."""
        start, ways, varying = time.monotonic(), 0, self._varying(decisions)
        self._solver.add(
            [
                self._translation.variables[variable] >= self._data.domains[variable][0][0]
                for own in varying
                for _, variable in own.terms
            ]
        )
        while not (found := self.best(seconds and seconds - (time.monotonic() - start))).impossible:
            if found.solution is None or (seconds and time.monotonic() - start > seconds):
                raise Overtime(seconds)
            activity.report(activity.at_least(ways := ways + 1), ways)
            others = (complement(((own.value(found.solution),) * 2,)) for own in varying)
            self._solver.add(
                cp.BoolVal(False) | cp.any(list(map(self._translation.within, varying, others)))
            )
        return ways

    def _varying(self, decisions: Sequence[Sum]) -> list[Sum]:
        settled = Constraint("linear", decisions).given(self._translation.fixed).arguments
        return [own for own in settled if own.terms]


class Counter(Solver):
    """One model as clauses, with booleans of which each assignment is one of the decisions."""

    def __init__(self, data: ModelData, decisions: Sequence[Sum], largest: int) -> None:
        """Raises `ReachError` for what cannot be made clauses."""
        super().__init__(_AS_CLAUSES, data, Sum(), largest)
        always = cp.boolvar()  # with no variable named, Ganak would count over them all
        bits, links = [always], [always]
        for decision in self._varying(decisions):
            own, link = self._bits_of(decision)
            bits, links = [*bits, *own], [*links, *link]
        with _declining("its decisions"):
            self._solver.add(links)
        self._shown = sorted(set(self._solver.solver_vars(bits)))
        self._clauses = self._solver.pysat_solver.hard

    @property
    def size(self) -> dict[str, int]:
        """How many booleans and clauses it has."""
        return {"booleans": self._solver.pysat_vpool.top, "clauses": len(self._clauses)}

    def count(self) -> int:
        """Ganak's count over those booleans."""
        import pyganak  # late: the other solvers do without it

        if not all(self._clauses):
            return 0
        counter = pyganak.Counter()
        counter.add_clauses(self._clauses)
        counter.set_sampling_set(self._shown)
        return int(counter.count())

    def _bits_of(self, decision: Sum) -> tuple[list[Expression], list[Expression]]:
        """Booleans that its value decides and that decide it, and what makes them so."""
        translation, (low, high) = self._translation, decision.span(self._data.domains)
        if (
            len(decision.terms) == 1
            and (own := translation.variables[decision.terms[0][1]]).is_bool()
        ):
            return [own], []
        if high - low < _MOST_ONE_HOT:
            bits = {value: cp.boolvar() for value in range(low, high + 1)}
            links = [
                bit == translation.within(decision, ((value, value),))
                for value, bit in bits.items()
            ]
            return list(bits.values()), links
        powers = [cp.boolvar() for _ in range((high - low).bit_length())]
        spelt = cp.sum([2**place * bit for place, bit in enumerate(powers)])
        return powers, [spelt + low == translation.sum(decision)]


@contextmanager
def _declining(what: str) -> Iterator[None]:
    """Whatever CPMpy or a solver raises is its way to say that it does not take something."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (KeyboardInterrupt, SystemExit, MemoryError, Overtime):
        raise
    except BaseException as error:  # a solver in Rust panics with no `Exception`
        raise ReachError(
            f"it cannot take {what}: {shorten(str(error), 200) or type(error).__name__}"
        ) from None
