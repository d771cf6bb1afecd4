"""Runs a script up to its call of CP-SAT, in a worker that ends with it."""

import errno
import inspect
import io
import os
import re
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from ortools.sat.python.cp_model import CpModel, CpSolver

from cpsolve import intake
from cpsolve.core.alarm import Overtime, alarm
from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, plural, shorten
from cpsolve.intake import objects
from cpsolve.intake.bare import Remarks
from cpsolve.intake.names import title_of
from cpsolve.intake.recording import Recorder
from cpsolve.running import serve
from cpsolve.running.limits import StoppedError
from cpsolve.running.user_code import Guard, Script

_OTHER_SOLVERS = {
    "ortools.linear_solver.pywraplp": "pywraplp",
    "ortools.linear_solver.python.model_builder": "OR-Tools' model_builder",
    "ortools.math_opt": "MathOpt",
    "ortools.constraint_solver.pywrapcp": "pywrapcp",
    "pulp": "PuLP",
    "pyomo": "Pyomo",
    "gurobipy": "Gurobi",
    "docplex": "CPLEX",
    "mip": "Python-MIP",
    "pyscipopt": "SCIP",
    "highspy": "HiGHS",
    "cvxpy": "CVXPY",
    "z3": "Z3",
    "pysat": "PySAT",
    "minizinc": "MiniZinc",
    "constraint": "python-constraint",
}
_PROBLEM_NAMES = ("parse", "score", "model", "generate")
_HINTS_FIXED = "it fixes variables to their hints by a solver parameter, which is not applied here"


class _ClosedInput(io.TextIOBase):
    """Standard input. An empty one would make the script fail later, and hide the cause."""

    def read(self, size: int | None = -1) -> NoReturn:
        raise EOFError

    readline = read

    @property
    def buffer(self) -> "_ClosedInput":
        return self

    def fileno(self) -> int:
        return 0


def as_text(cp: CpModel) -> tuple[str, Remarks]:
    """The model in a form that can be pickled."""
    return str(cp.proto), objects.remarks_of(cp)


def run(
    script: Script,
    name: str | None,
    call: intake.Call,
    seconds: float | None,
    pack: Callable[[CpModel], Any],
) -> Any:
    """What `pack` makes of the script's model, or of its global `name`; None for a problem file."""
    running = _Running(script, name, call, pack)
    serve.enter("build")
    try:
        with serve.watched(seconds), alarm(seconds):
            found = running.to_its_end()
    except Overtime as late:
        running.refuse_another_solver()
        where = running.guard.where(traceback.walk_tb(late.__traceback__))
        raise StoppedError("time", "out of time", where) from None
    return None if found is None else running.packed(objects.as_cp(found))


class _Running:
    """One script under way. From the call of CP-SAT that is awaited, it never returns."""

    def __init__(
        self, script: Script, name: str | None, call: intake.Call, pack: Callable[[CpModel], Any]
    ) -> None:
        self.script, self.name, self.call, self.pack = script, name, call, pack
        self.guard, self.recorder = Guard(script.path, script.shown), Recorder(script)
        self.module = ModuleType("__main__" if name is None else title_of(script.path))
        self.printed = tempfile.TemporaryFile()  # noqa: SIM115 (it ends with the process)
        self.notes: tuple[str, ...] = ()
        # Only one may answer, though several threads or forked processes call CP-SAT at once.
        self.turn, offered = os.pipe()
        os.write(offered, b"1")
        self.calls, self.is_importing = 0, name is not None
        self.imported_before = set(sys.modules)

    def to_its_end(self) -> Any:
        """The model that it leaves, if it ends before that call; None if it is a problem file."""
        self._prepare()
        try:
            with _may_exit():
                self.script.run_in(self.module)
            self.is_importing = False
            return self._only_global() if self.name is None else self._named(self.name)
        except (Exception, SystemExit) as error:
            if self._is_problem_file():
                return None
            self.refuse_another_solver(error)
            raise InputError(self._explained(error)) from None

    def packed(self, cp: CpModel) -> Any:
        """The model with its lines, ready to send."""
        origins, sources = self.recorder.origins(cp)
        remarks = objects.remarks_of(cp)._replace(
            title=title_of(self.script.path), origins=origins, sources=sources, notes=self.notes
        )
        try:
            return self.pack(objects.with_remarks(cp, remarks))
        except InputError as error:
            raise InputError(f"{self.script.shown}: {error}") from None

    def refuse_another_solver(self, error: BaseException | None = None) -> None:
        """Raise `InputError` if the script has made no `CpModel`, and imports another solver."""
        imported = sys.modules.keys() - self.imported_before
        if isinstance(error, ModuleNotFoundError) and error.name:
            imported |= {error.name}
        others = [solver for module, solver in _OTHER_SOLVERS.items() if module in imported]
        if others and not self.recorder.models_made:
            raise InputError(
                f"{self.script.shown} builds its model for {others[0]}, and not for CP-SAT; "
                "have it write an LP, MPS or CNF file, and give that"
            ) from None

    def _prepare(self) -> None:
        self.recorder.start()
        self.imported_before = set(sys.modules)
        solve = CpSolver.solve

        def stopping(solver: CpSolver, model: CpModel, *arguments: Any, **options: Any) -> Any:
            if self._is_awaited(model):
                self._hand_over(solver, model)
            return solve(solver, model, *arguments, **options)

        # Every other way to solve goes through `solve`. The second name is gone from OR-Tools.
        for name in ("solve", "SolveWithSolutionCallback"):
            setattr(CpSolver, name, stopping)
        sys.argv = [self.script.shown, *self.call.words]
        sys.stdin = _ClosedInput()
        for stream in (sys.stdout, sys.stderr):  # `argparse` and others say there why they exit
            os.dup2(self.printed.fileno(), stream.fileno())

    def _last_words(self) -> str:
        """The end of what the script has printed."""
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):  # it may have closed or replaced either
                stream.flush()
        size = os.fstat(self.printed.fileno()).st_size
        end = os.pread(self.printed.fileno(), 2000, max(size - 2000, 0)).decode(errors="replace")
        return shorten(" ".join(end.strip().splitlines()[-2:]), 300)

    def _is_awaited(self, model: CpModel) -> bool:
        if self.is_importing:  # another model that the file solves as it loads is not the one
            return model is getattr(self.module, self.name or "", None)
        self.calls += 1
        return self.calls == (self.call.solve or 1)

    def _hand_over(self, solver: CpSolver, model: CpModel) -> None:
        """Send the model from here, since the script could catch any exception that unwound it."""
        for frame, _ in traceback.walk_stack(None):
            if getattr(caller := frame.f_locals.get("self"), "ort_model", None) is model:
                objects.of_cpmpy_solver(caller)
                break
        if solver.parameters.fix_variables_to_their_hinted_value:
            self.notes = (_HINTS_FIXED,)
        os.read(self.turn, 1)
        serve.end_with(lambda: self.packed(model))

    def _only_global(self) -> Any:
        if self.calls or (self.call.solve or 1) > 1:
            wanted = f"so there is no call {self.call.solve}"
            raise _NoModelError(f"it calls CP-SAT only {plural(self.calls, 'time')}, {wanted}")
        models = self._global_models()
        if len(set(map(id, models.values()))) == 1:
            name, said = next(iter(models)), self._last_words()
            if said or re.search(r"(?i)\.solve", self.script.text):  # so it may have given up
                last = f"; it last printed {said!r}" if said else ""
                self.notes = (
                    f"it ended with no call of CP-SAT, so `{name}` is taken as it was{last}",
                )
            return models[name]
        if models:
            advice = f"name one, as in {self.script.shown}:{next(iter(models))}"
            raise _NoModelError(
                f"it never calls CP-SAT, and has the models {listing(models)}; {advice}"
            )
        raise _NoModelError(
            "it ends with no call of CP-SAT and no global model; have it solve its model, or name "
            f"a function that returns one, as in {self.script.shown}:{self._likely_function()}"
        )

    def _named(self, name: str) -> Any:
        if not hasattr(self.module, name):
            known = [*self._global_models(), *self._functions()]
            raise _NoModelError(
                f"it has no `{name}`" + (f"; it has {listing(known)}" if known else "")
            )
        found = getattr(self.module, name)
        if callable(found) and not intake.is_object(found):
            if needed := _required_arguments(found):
                raise _NoModelError(f"`{name}` needs {listing(needed)}; name a function of none")
            with _may_exit():
                found = found()
        parts = found if isinstance(found, tuple | list) else [found]
        for part in filter(intake.is_object, parts):
            return part
        raise _NoModelError(f"`{name}` is no model, and neither returns nor solves one")

    def _global_models(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self.module).items() if intake.is_object(value)}

    def _functions(self) -> list[str]:
        return [
            key
            for key, value in vars(self.module).items()
            if inspect.isfunction(value) and value.__module__ == self.module.__name__
        ]

    def _likely_function(self) -> str:
        functions = self._functions()
        fit = (key for key in functions if not _required_arguments(getattr(self.module, key)))
        return next(fit, "NAME")

    def _is_problem_file(self) -> bool:
        """Whether it has so many of a problem file's names that it is meant as one."""
        names = vars(self.module)
        found = [key for key in _PROBLEM_NAMES if callable(names.get(key))]
        if "GOAL" in names:
            found.append("GOAL")
        elif "CpSolver" in self.script.text:
            return False
        return self.name is None and self.call == intake.Call() and len(found) >= 3

    def _explained(self, error: BaseException) -> str:
        """One message with the script's line, and what to do."""
        if isinstance(error, _NoModelError):
            return f"{self.script.shown}: {error}"
        if isinstance(error, MemoryError):
            raise error
        where = self.guard.where(traceback.walk_tb(error.__traceback__))
        if isinstance(error, EOFError):
            advice = "have it read a file, or give it arguments after --"
            return f"{where}: it reads standard input, which is closed; {advice}"
        if isinstance(error, SystemExit):
            said = error.code if isinstance(error.code, str) else self._last_words()
            cause = f": {shorten(said, 300)}" if said else f", with code {error.code}"
            return f"{where}: it exits before it calls CP-SAT{cause}; its arguments go after --"
        return f"{self.guard.told(error)}; {self._advice(error)}"

    def _advice(self, error: BaseException) -> str:
        if isinstance(error, OSError) and error.errno == errno.ENOENT:
            return f"it runs in {Path.cwd()}, so run cpsolve where you would run the script"
        if isinstance(error, ImportError):
            return "install that where cpsolve is installed"
        if isinstance(error, IndexError) and not self.call.words and "argv" in self.script.text:
            return "its arguments go after --"
        return "mend that, so that it runs as far as its call of CP-SAT"


class _NoModelError(Exception):
    """The script ran well, but gave no model."""


@contextmanager
def _may_exit() -> Iterator[None]:
    """Let the block end by `sys.exit(0)`, as `absl.app.run` always does."""
    try:
        yield
    except SystemExit as leaving:
        if leaving.code:
            raise


def _required_arguments(function: Callable[..., Any]) -> list[str]:
    return [
        f"`{parameter.name}`"
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
