"""What `improve` found, and what that was worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cpsolve.core import display
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import decimal
from cpsolve.core.version import JSON_FORMAT
from cpsolve.derive.logic.findings import Cited
from cpsolve.models.bare import ScriptNames
from cpsolve.models.model import PackedText
from cpsolve.solvers.parameters import Parameters, described

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver


class Found(NamedTuple):
    """A finding, in its author's terms."""

    kind: str
    keeps: str
    text: str
    lines: Sequence[tuple[Cited, int]]  # each line's first constraint that says it, and how many do
    code: str
    used: bool = False

    def to_json(self) -> dict[str, Any]:
        """Its fields by name."""
        lines = [{**cited.to_json(), "count": count} for cited, count in self.lines]
        return {**self._asdict(), "lines": lines}


class Timing(NamedTuple):
    """How one run of CP-SAT ended."""

    kinds: Sequence[str]  # of the findings that were added
    parameters: Parameters
    seed: int
    status: Literal["optimal", "impossible", "feasible", "timeout", "wrong"]
    value: Any  # an exact number, or None
    bound: Any
    seconds: float

    def to_json(self) -> dict[str, Any]:
        """Its fields by name."""
        value, bound = (None if own is None else decimal(own) for own in (self.value, self.bound))
        return {
            "status": self.status,
            "value": value,
            "bound": bound,
            "seconds": round(self.seconds, 6),
            "findings": list(self.kinds),
            "parameters": dict(self.parameters),
            "seed": self.seed,
        }


@dataclass(frozen=True, eq=False, repr=False)
class ImproveReport:
    """The answer to `improve`. Its attributes are the keys of its JSON, and `model`."""

    name: str
    doing: str = "looking for structure"  # next; nothing once all is done
    verdict: Literal["quicker", "no-gain", "untimed"] = "untimed"
    found: Sequence[Found] = ()
    changes: Mapping[str, Any] | None = None  # to the script's parameters
    timings: Sequence[Timing] = ()  # every run, in order
    medians: tuple[Timing | None, Timing | None] = (None, None)  # before and after
    script: ScriptNames = ScriptNames()  # noqa: RUF009 (a tuple, which cannot change)
    own_parameters: Mapping[str, Any] | None = None  # the script's
    has_objective: bool = True
    packed: PackedText | None = None
    stopped: str | None = None  # why it ended before all was done, if it did

    format = JSON_FORMAT

    def __repr__(self) -> str:
        return display.as_text(self)

    @property
    def findings(self) -> list[dict[str, Any]]:
        """What the model hides, each with whether it is `used` in `model`."""
        return [found.to_json() for found in self.found]

    @property
    def parameters(self) -> dict[str, Any]:
        """Those of CP-SAT's that are to be set as well."""
        return dict(self.changes or {})

    @property
    def before(self) -> dict[str, Any] | None:
        """The median run of the model as it was given, or None with no race."""
        return None if self.medians[0] is None else self.medians[0].to_json()

    @property
    def after(self) -> dict[str, Any] | None:
        """The median run of `model` with `parameters`."""
        return None if self.medians[1] is None else self.medians[1].to_json()

    @property
    def code(self) -> str:
        """All that is to be pasted into the script, just before it solves."""
        blocks = [found.code for found in self.found if found.used]
        script = self.script
        if script.is_minizinc:
            blocks += [f"% Give CP-SAT {described(self.parameters)}."] if self.parameters else []
            return "\n".join(['include "globals.mzn";', *blocks]) if blocks else ""
        # A solver that has no name cannot be reached, so its parameters are only told.
        holder = f"{script.solver}.parameters" if script.solver else "# Set the solver's parameters"
        for key, value in self.parameters.items():
            blocks.append(f"{holder}.{script.workers if key == 'num_workers' else key} = {value!r}")
        prelude = (
            script.prelude
            if script.paths
            else (f"# `{script.model}` is the CpModel; `cpsolve.load` gives a file's.",)
        )
        return "\n".join([*prelude, *blocks]) if blocks else ""

    @cached_property
    def model(self) -> "CpModel":
        """The model with the findings that are used. Its first variables are the original's."""
        from cpsolve.solvers.proto import of_text  # late: it imports CP-SAT

        if self.packed is None:
            raise InputError(f"there is no model, since it stopped while {self.doing}")
        return of_text(self.packed.text)

    def solver(self) -> "CpSolver":
        """A solver with the script's own parameters, and then these."""
        from cpsolve.solvers.cpsat import tuned_solver  # late: it imports CP-SAT

        solver = tuned_solver(None, {**(self.own_parameters or {}), **self.parameters})
        solver.parameters.catch_sigint_signal = True
        return solver

    @property
    def exit_code(self) -> Exit:
        """0, or 3 if it was cut short."""
        return Exit.NO_VERDICT if self.doing else Exit.OK

    def cut_short(self, cause: str | None) -> "ImproveReport":
        """The same, with why it got no further."""
        return replace(self, stopped=cause)

    def to_json(self) -> dict[str, Any]:
        """The report as `improve --json` prints it."""
        keys = ("format", "verdict", "parameters", "findings", "before", "after", "code")
        trials = [timing.to_json() for timing in self.timings]
        return {key: getattr(self, key) for key in keys} | {
            "trials": trials,
            "complete": not self.doing,
        }
