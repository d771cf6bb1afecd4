"""Other people's solvers as engines. None has code of its own: CPMpy reaches them all."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from typing import NamedTuple, Self

from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.question import Question
from cpsolve.derive import legend
from cpsolve.engines.engine import Engine
from cpsolve.models.answer import Answer, Reformulation, Search
from cpsolve.models.data import Sum
from cpsolve.models.linearise import whole_objective
from cpsolve.models.model import Model
from cpsolve.solvers.parameters import TUNED, Parameters


class _Known(NamedTuple):
    paradigm: str
    packages: tuple[str, ...]  # its own comes first
    largest: int  # number that it is sure to hold


GANAK = "ganak"
KNOWN = {  # those of the extra `solvers`
    "exact": _Known("Exact, by cutting planes", ("exact",), 2**53),
    "pumpkin": _Known("Pumpkin, by lazy clauses", ("pumpkin-solver",), 2**30),
    "rc2": _Known("RC2, as MaxSAT", ("python-sat", "pypblib"), 2**53),
    GANAK: _Known("Ganak, a model counter", ("pyganak", "python-sat", "pypblib"), 2**53),
}
_LARGEST_OF_ANY = 10**6  # a solver that we do not know may work in floating point


@dataclass(frozen=True)
class Other(Engine):
    """The solver that CPMpy knows by this name, or Ganak on CPMpy's clauses."""

    name, summary, kind = "cpmpy", "{}", "constraints"
    solver, use, counts = "CPMpy", "on request", True
    libraries = ("cpsolve.solvers.others", "cpsolve.derive.listing")

    which: str

    def summary_of(self, model: str) -> str:
        """The model, and the solver."""
        return f"{model} on {KNOWN[self.which].paradigm if self.which in KNOWN else self.which}"

    def missing(self) -> str | None:
        """How to get it, if it is one of ours and is not installed."""
        packages = KNOWN[self.which].packages if self.which in KNOWN else ()
        if all(map(_version, ("cpmpy", *packages))):
            return None
        return "it is not installed; in a clone, `pip install '.[solvers]'` gets it"

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The model, translated and handed over. That is all of the time to build."""
        from cpsolve.derive.listing import recounted
        from cpsolve.solvers import others

        versions = self.parameters_for(question) or {
            "version": others.version_of(self.which),
            "cpmpy": _version("cpmpy"),
        }
        search, size = Search(parameters=versions), model.size
        explained = partial(legend.of_answer, model, question)
        if question.counts:
            return Reformulation(
                size,
                self._counter(model, question, search),
                explained,
                reconsider=partial(recounted, model, question),
            )
        if self.which == GANAK:
            raise ReachError("it counts, and finds no solution")
        gain = whole_objective(model.data).times(model.data.sense)
        solver = others.Solver(self.which, model.data, gain, self._largest)
        return Reformulation(
            size, lambda seconds: solver.best(seconds)._replace(search=search), explained
        )

    def parameters_for(self, question: Question) -> Parameters | None:
        """It runs as it comes, so its version says all."""
        if self.which not in KNOWN or self.missing():
            return None
        return {"version": _version(KNOWN[self.which].packages[0]), "cpmpy": _version("cpmpy")}

    def with_parameters(self, text: str) -> Self | None:
        """One of its own solvers, as in `pysat:cadical195`."""
        return None if self.which in KNOWN else replace(self, which=f"{self.which}:{text}")

    @property
    def _largest(self) -> int:
        return KNOWN[self.which].largest if self.which in KNOWN else _LARGEST_OF_ANY

    def _counter(
        self, model: Model, question: Question, search: Search
    ) -> Callable[[float | None], Answer]:
        from cpsolve.derive.listing import narrowed_model
        from cpsolve.solvers import others

        # Where only the best are counted, it is CP-SAT that finds what they are worth.
        wanted, decisions = (
            narrowed_model(model, question.optimal_only, None, TUNED, True),
            list(model.decisions.values()),
        )
        if wanted is None:
            return lambda seconds: Answer(None, claimed=0, search=search)
        if self.which == GANAK:
            counter = others.Counter(wanted.data, decisions, self._largest)
            search = search._replace(size=counter.size)
            return lambda seconds: Answer(
                None, claimed=question.reduced(counter.count()), search=search
            )
        solver = others.Solver(self.which, wanted.data, Sum(), self._largest)

        def count(seconds: float | None) -> Answer:
            try:
                return Answer(
                    None,
                    claimed=question.reduced(solver.count_by_listing(decisions, seconds)),
                    search=search,
                )
            except Overtime:
                return Answer(None, search=search)

        return count


def known_to_cpmpy(installed: bool = False) -> list[str]:
    """The names of its other solvers: all, or those that are installed."""
    if find_spec("cpmpy") is None:
        return []
    from cpmpy import SolverLookup  # late: it is slow to import

    found = []
    for name, solver in SolverLookup.base_solvers():
        with suppress(Exception):  # one that is half installed raises whatever it likes
            found += [name] if not installed or solver.supported() else []
    return found


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return ""
